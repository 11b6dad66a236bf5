#include "model/edges.h"

#include "base/memory.h"
#include "base/number.h"

/* As shares of the mesh's diagonal. The wider is what compression leaves between the parts of a model. */
#define JUNCTION_GAP 1e-5
#define WIDEST_GAP 2e-4

enum { MOST_COMPARED = 256 };

typedef struct loose_point {
    double along;
    uint32_t point;
} loose_point;

static int compare_loose(const void *left, const void *right)
{
    const loose_point *a = left, *b = right;
    return a->along != b->along ? (a->along < b->along ? -1 : 1) : (a->point < b->point ? -1 : 1);
}

static void drop_collapsed(rp_mesh *mesh)
{
    size_t kept = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *point = mesh->triangles[i].point;
        if (point[0] != point[1] && point[1] != point[2] && point[2] != point[0])
            mesh->triangles[kept++] = mesh->triangles[i];
    }
    mesh->triangle_count = kept;
}

/* Points that lie together are neighbours along a skew line. */
bool rp_mesh_join_points(rp_mesh *mesh, const double *reaches, size_t *count, rp_error *err)
{
    loose_point *loose = rp_alloc(mesh->point_count, sizeof *loose, err);
    uint32_t *sets = loose ? rp_sets_new(mesh->point_count, err) : NULL;
    size_t loose_count = 0, before = *count;
    for (uint32_t i = 0; sets && i < mesh->point_count; i++)
        if (reaches[i] >= 0)
            loose[loose_count++] = (loose_point){rp_vec3_dot(mesh->points[i], RP_VEC3_SKEW), i};
    rp_sort(loose, loose_count, sizeof *loose, compare_loose);
    for (size_t i = 1; i < loose_count; i++) {
        uint32_t own = loose[i].point;
        for (size_t j = i;
             j-- > 0 && loose[i].along - loose[j].along <= reaches[own] && i - j < MOST_COMPARED;) {
            double reach = fmin(reaches[own], reaches[loose[j].point]);
            if (rp_vec3_distance_squared(mesh->points[own], mesh->points[loose[j].point]) <= reach * reach) {
                rp_sets_join(sets, own, loose[j].point);
                ++*count;
                break;
            }
        }
    }
    for (size_t i = 0; *count > before && i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            mesh->triangles[i].point[corner] = rp_sets_find(sets, mesh->triangles[i].point[corner]);
    drop_collapsed(mesh);
    bool ok = sets;
    free(loose);
    free(sets);
    return ok;
}

typedef struct welder {
    rp_mesh *mesh;
    rp_half_edge *sides;
    bool is_closed;
} welder;

static bool renew_sides(welder *w, rp_error *err)
{
    free(w->sides);
    w->sides = rp_half_edges_sorted(w->mesh, err);
    return w->sides != NULL;
}

/* A point reaches over only a part of its shortest open edge, so that fine detail is not taken for a gap. */
static bool join_loose(welder *w, double gap, rp_error *err)
{
    rp_mesh *mesh = w->mesh;
    double *reaches = rp_alloc(mesh->point_count, sizeof *reaches, err);
    if (!reaches)
        return false;
    for (size_t i = 0; i < mesh->point_count; i++)
        reaches[i] = -1;
    w->is_closed = true;
    size_t side_count = 3 * mesh->triangle_count, joins = 0;
    for (size_t first = 0, run, rising; first < side_count; first += run) {
        run = rp_half_edges_of_edge(w->sides, side_count, first, &rising);
        if (2 * rising == run)
            continue;
        const uint32_t ends[2] = {w->sides[first].low, w->sides[first].high};
        double length = sqrt(rp_vec3_distance_squared(mesh->points[ends[0]], mesh->points[ends[1]]));
        for (int i = 0; i < 2; i++)
            reaches[ends[i]] = fmin(reaches[ends[i]] < 0 ? gap : reaches[ends[i]], length / 4);
        w->is_closed = false;
    }
    bool ok = w->is_closed ||
              (rp_mesh_join_points(mesh, reaches, &joins, err) && (joins == 0 || renew_sides(w, err)));
    free(reaches);
    return ok;
}

/* Faces that agree about the outside, by the least of them. */
typedef struct patch {
    ptrdiff_t dissent; /* its border edges on which the neighbour disagrees, less its other border edges */
    double area[2];    /* of the faces that stay as they are if this one stays, and if it turns */
} patch;

static bool disagree(const rp_mesh *mesh, const rp_half_edge *edge, size_t run, size_t rising)
{
    return run == 2 && rising != 1 &&
           rp_corner_point(mesh, rp_corner_previous(edge[0].corner)) !=
               rp_corner_point(mesh, rp_corner_previous(edge[1].corner));
}

/* Member 2 * t of the sets is triangle t as it is, and 2 * t + 1 the same turned. */
static void tie(uint32_t *sets, const rp_half_edge *edge, uint32_t turned)
{
    uint32_t a = 2 * (edge[0].corner / 3), b = 2 * (edge[1].corner / 3);
    if (rp_sets_find(sets, a) != rp_sets_find(sets, b + !turned)) {
        rp_sets_join(sets, a, b + turned);
        rp_sets_join(sets, a + 1, b + !turned);
    }
}

static patch *patch_at(patch *patches, uint32_t *sets, rp_half_edge side)
{
    return &patches[rp_sets_find(sets, 2 * (side.corner / 3)) / 2];
}

/* Two open shells may share a few edges that run the same way, and neither be wrong. So a patch is tied to a
 * neighbour that disagrees only if it does so along most of its border. */
static void tie_patches(const welder *w, patch *patches, uint32_t *sets)
{
    enum { AGREE, COUNT, DISAGREE, PASSES };
    size_t count = 3 * w->mesh->triangle_count;
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t first = 0, run, rising; first < count; first += run) {
            run = rp_half_edges_of_edge(w->sides, count, first, &rising);
            const rp_half_edge *edge = w->sides + first;
            bool agrees = run == 2 && rising == 1, disagrees = disagree(w->mesh, edge, run, rising);
            if (pass == AGREE && agrees)
                tie(sets, edge, false);
            for (size_t i = 0; pass == COUNT && !agrees && i < run; i++)
                patch_at(patches, sets, edge[i])->dissent += disagrees ? 1 : -1;
            if (pass == DISAGREE && disagrees &&
                (patches[edge[0].corner / 3].dissent > 0 || patches[edge[1].corner / 3].dissent > 0))
                tie(sets, edge, true);
        }
        for (uint32_t i = 0; pass == COUNT && i < w->mesh->triangle_count; i++)
            patches[i].dissent = patches[rp_sets_find(sets, 2 * i) / 2].dissent;
    }
}

/* The lesser area gives way. */
static bool turn_dissenters(welder *w, rp_error *err)
{
    rp_mesh *mesh = w->mesh;
    patch *patches = rp_alloc(mesh->triangle_count, sizeof *patches, err);
    uint32_t *sets = patches ? rp_sets_new(2 * mesh->triangle_count, err) : NULL;
    bool ok = sets;
    if (ok)
        tie_patches(w, patches, sets);
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        uint32_t root = rp_sets_find(sets, 2 * i);
        patches[root / 2].area[root % 2] += rp_vec3_length(rp_mesh_face_vector(mesh, i));
    }
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        uint32_t root = rp_sets_find(sets, 2 * i);
        if ((patches[root / 2].area[1] > patches[root / 2].area[0]) != root % 2)
            ok = rp_mesh_turn(mesh, i, err);
    }
    free(patches);
    free(sets);
    return ok;
}

bool rp_mesh_weld(rp_mesh *mesh, rp_error *err)
{
    double size = rp_box_diagonal(rp_mesh_bounds(mesh));
    const double gaps[] = {0, JUNCTION_GAP * size, WIDEST_GAP * size};
    drop_collapsed(mesh);
    welder w = {.mesh = mesh};
    bool ok = renew_sides(&w, err);
    for (size_t i = 0; ok && !w.is_closed && i < RP_COUNT(gaps); i++)
        ok = join_loose(&w, gaps[i], err);
    /* A triangle may have junctions on all three sides. */
    for (size_t pass = 0, before = 0; ok && !w.is_closed && pass < 3 && before != mesh->triangle_count;
         pass++) {
        before = mesh->triangle_count;
        ok = rp_junctions_split(mesh, w.sides, gaps[1], err) &&
             (before == mesh->triangle_count || renew_sides(&w, err));
    }
    ok = ok && (w.is_closed || turn_dissenters(&w, err));
    free(w.sides);
    return ok;
}
