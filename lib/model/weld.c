#include "model/edges.h"

#include "base/memory.h"
#include "base/number.h"

typedef struct loose_point {
    double along;
    uint32_t point;
} loose_point;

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

static int compare_loose(const void *left, const void *right)
{
    const loose_point *a = left, *b = right;
    return a->along != b->along ? rp_compare(a->along, b->along) : rp_compare(a->point, b->point);
}

/* Lists, in order along a skew line, the points of the edges that are not closed. */
static size_t find_loose(loose_point *loose, const rp_mesh *mesh, const rp_half_edge *sides)
{
    size_t side_count = 3 * mesh->triangle_count, count = 0;
    for (size_t first = 0, run, rising; first < side_count; first += run) {
        run = rp_half_edges_of_edge(sides, side_count, first, &rising);
        if (2 * rising != run)
            loose[sides[first].low].point = loose[sides[first].high].point = true;
    }
    for (uint32_t i = 0; i < mesh->point_count; i++)
        if (loose[i].point)
            loose[count++] = (loose_point){rp_vec3_dot(mesh->points[i], RP_VEC3_SKEW), i};
    rp_sort(loose, count, sizeof *loose, compare_loose);
    return count;
}

/* Sets *was_closed if there was nothing to join. */
static bool join_loose(rp_mesh *mesh, const rp_half_edge *sides, double gap, bool *was_closed, rp_error *err)
{
    loose_point *loose = rp_alloc(mesh->point_count, sizeof *loose, err);
    uint32_t *sets = loose ? rp_sets_new(mesh->point_count, err) : NULL;
    if (!sets) {
        free(loose);
        return false;
    }
    size_t count = find_loose(loose, mesh, sides);
    *was_closed = count == 0;
    for (size_t i = 1; i < count; i++) {
        rp_vec3 point = mesh->points[loose[i].point];
        for (size_t j = i; j-- > 0 && loose[i].along - loose[j].along <= gap;) {
            if (rp_vec3_distance_squared(point, mesh->points[loose[j].point]) <= gap * gap) {
                rp_sets_join(sets, loose[i].point, loose[j].point);
                break;
            }
        }
    }
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            mesh->triangles[i].point[corner] = rp_sets_find(sets, mesh->triangles[i].point[corner]);
    drop_collapsed(mesh);
    free(loose);
    free(sets);
    return true;
}

static bool check_closed(const rp_mesh *mesh, const rp_half_edge *sides, rp_error *err)
{
    enum { OPEN, CROWDED, REVERSED, FAULTS };
    static const char *const faults[FAULTS][3] = {
        {"the mesh is open", "a face on one side only", "fill the hole"},
        {"the mesh is not a solid", "an odd number of faces", "delete doubled faces and inner walls"},
        {"some faces are inside out", "faces that disagree about the outside", "recalculate the normals"},
    };
    size_t side_count = 3 * mesh->triangle_count, counts[FAULTS] = {0}, firsts[FAULTS] = {0};
    for (size_t first = 0, run, rising; first < side_count; first += run) {
        run = rp_half_edges_of_edge(sides, side_count, first, &rising);
        int fault = run == 1 ? OPEN : run % 2 == 1 ? CROWDED : REVERSED;
        if (2 * rising != run && counts[fault]++ == 0)
            firsts[fault] = first;
    }
    for (int fault = 0; fault < FAULTS; fault++) {
        if (counts[fault] == 0)
            continue;
        rp_vec3 a = mesh->points[sides[firsts[fault]].low], b = mesh->points[sides[firsts[fault]].high];
        return rp_fail(err,
                       "%s: %zu %s %s, the first from (%g, %g, %g) to (%g, %g, %g); %s in a modelling tool",
                       faults[fault][0], counts[fault], counts[fault] == 1 ? "edge has" : "edges have",
                       faults[fault][1], a.x, a.y, a.z, b.x, b.y, b.z, faults[fault][2]);
    }
    return true;
}

static uint32_t next_corner(uint32_t corner)
{
    return corner - corner % 3 + (corner + 1) % 3;
}

/* Makes one point for each fan of faces around a point, and drops the points that no face uses. */
static bool separate_fans(rp_mesh *mesh, rp_half_edge *sides, rp_error *err)
{
    uint32_t count = (uint32_t)(3 * mesh->triangle_count), *fans = rp_sets_new(count, err);
    if (!fans)
        return false;
    for (size_t first = 0, pairs = 0; first < count; first += 2 * pairs) {
        pairs = rp_half_edges_match(mesh, sides, first);
        rp_half_edge *rising = sides + first, *falling = rising + pairs;
        for (size_t i = 0; i < pairs; i++) {
            rp_sets_join(fans, rising[i].corner, next_corner(falling[i].corner));
            rp_sets_join(fans, falling[i].corner, next_corner(rising[i].corner));
        }
    }
    rp_vec3 *old_points = mesh->points;
    mesh->points = NULL;
    mesh->point_count = mesh->point_capacity = 0;
    bool ok = true;
    for (uint32_t corner = 0; ok && corner < count; corner++) {
        uint32_t first = rp_sets_find(fans, corner), *point = &mesh->triangles[corner / 3].point[corner % 3];
        if (first == corner)
            ok = rp_mesh_add_point(mesh, old_points[*point], err);
        *point =
            first == corner ? (uint32_t)mesh->point_count - 1 : mesh->triangles[first / 3].point[first % 3];
    }
    free(old_points);
    free(fans);
    return ok;
}

static bool renew_sides(rp_half_edge **sides, const rp_mesh *mesh, rp_error *err)
{
    free(*sides);
    *sides = rp_half_edges_sorted(mesh, err);
    return *sides != NULL;
}

bool rp_mesh_weld(rp_mesh *mesh, rp_error *err)
{
    /* Exact copies go first, so that fine detail next to a seam is not taken for a gap. */
    const double gaps[] = {0, RP_WELD_TOLERANCE * rp_box_diagonal(rp_mesh_bounds(mesh))};
    drop_collapsed(mesh);
    rp_half_edge *sides = rp_half_edges_sorted(mesh, err);
    bool ok = sides != NULL, closed = false;
    for (size_t i = 0; ok && !closed && i < RP_COUNT(gaps); i++) {
        ok = join_loose(mesh, sides, gaps[i], &closed, err) && (closed || renew_sides(&sides, mesh, err));
    }
    /* A triangle may have junctions on all three sides. */
    for (size_t pass = 0, before = 0; ok && !closed && pass < 3 && before != mesh->triangle_count; pass++) {
        before = mesh->triangle_count;
        ok = rp_junctions_split(mesh, sides, gaps[1], err) &&
             (before == mesh->triangle_count || renew_sides(&sides, mesh, err));
    }
    ok = ok && check_closed(mesh, sides, err) && separate_fans(mesh, sides, err);
    free(sides);
    return ok;
}
