#include "model/edges.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/box_tree.h"

enum { TRIES_A_SIDE = 100, SPARE_TRIES = 1000000 };

typedef struct stop {
    double share; /* of the way along the side */
    uint32_t point;
} stop;

typedef struct mender {
    rp_mesh *mesh;
    double gap;
    struct {
        uint32_t *items; /* the corners at which open sides start, by edge */
        size_t count, capacity;
    } open;
    uint32_t *points; /* at those corners, as they were */
    rp_tree tree;     /* of them */
    bool *is_split;   /* for each triangle */
    size_t tries_left, splits_left;
    struct {
        stop *items;
        size_t count, capacity;
    } stops;
} mender;

static bool list_open(mender *m, const rp_half_edge *sides, rp_error *err)
{
    size_t count = 3 * m->mesh->triangle_count;
    for (size_t first = 0, run, rising; first < count; first += run) {
        run = rp_half_edges_of_edge(sides, count, first, &rising);
        if (run == 1 && !RP_APPEND(&m->open, sides[first].corner, err))
            return false;
    }
    return true;
}

static bool index_points(mender *m, rp_error *err)
{
    m->points = rp_alloc(m->open.count, sizeof *m->points, err);
    rp_box *boxes = m->points ? rp_alloc(m->open.count, sizeof *boxes, err) : NULL;
    for (size_t i = 0; boxes && i < m->open.count; i++) {
        m->points[i] = m->mesh->triangles[m->open.items[i] / 3].point[m->open.items[i] % 3];
        boxes[i] = rp_box_around(&m->mesh->points[m->points[i]], 1);
    }
    bool ok = boxes && rp_tree_build(&m->tree, boxes, m->open.count, 4, err);
    free(boxes);
    return ok;
}

static int compare_stops(const void *left, const void *right)
{
    const stop *a = left, *b = right;
    return a->share != b->share ? rp_compare(a->share, b->share) : rp_compare(a->point, b->point);
}

static bool find_stops(mender *m, const rp_triangle *triangle, int from, rp_error *err)
{
    const uint32_t *own = triangle->point;
    const rp_vec3 ends[] = {m->mesh->points[own[from]], m->mesh->points[own[(from + 1) % 3]]};
    rp_vec3 way = rp_vec3_sub(ends[1], ends[0]);
    rp_tree_walk walk;
    rp_tree_walk_start(&walk, &m->tree, rp_box_grow(rp_box_around(ends, 2), m->gap));
    m->stops.count = 0;
    for (uint32_t i; m->tries_left > 0 && rp_tree_walk_next(&walk, &i); m->tries_left--) {
        uint32_t point = m->points[i];
        rp_vec3 at = m->mesh->points[point];
        double share = rp_vec3_dot(rp_vec3_sub(at, ends[0]), way) / rp_vec3_dot(way, way);
        if (point != own[0] && point != own[1] && point != own[2] && share > 0 && share < 1 &&
            rp_vec3_distance_squared(at, rp_vec3_add_scaled(ends[0], way, share)) <= m->gap * m->gap &&
            !RP_APPEND(&m->stops, ((stop){share, point}), err))
            return false;
    }
    rp_sort(m->stops.items, m->stops.count, sizeof(stop), compare_stops);
    return true;
}

/* A fan from the corner opposite. Its last piece stays in the triangle's place. */
static bool split_side(mender *m, uint32_t corner, rp_error *err)
{
    if (!find_stops(m, &m->mesh->triangles[corner / 3], (int)(corner % 3), err))
        return false;
    for (size_t i = 0; i < m->stops.count && m->splits_left > 0; i++) {
        if (m->stops.items[i].point == rp_corner_point(m->mesh, corner))
            continue;
        if (!rp_side_split(m->mesh, corner, m->stops.items[i].point, err))
            return false;
        m->is_split[corner / 3] = true;
        m->splits_left--;
    }
    return true;
}

bool rp_junctions_split(rp_mesh *mesh, const rp_half_edge *sides, double gap, rp_error *err)
{
    mender m = {.mesh = mesh, .gap = gap};
    bool ok = list_open(&m, sides, err) &&
              (m.open.count == 0 ||
               (index_points(&m, err) && (m.is_split = rp_alloc(mesh->triangle_count, sizeof(bool), err))));
    m.tries_left = TRIES_A_SIDE * m.open.count + SPARE_TRIES;
    m.splits_left = m.open.count;
    for (size_t i = 0; ok && i < m.open.count; i++)
        ok = m.is_split[m.open.items[i] / 3] || split_side(&m, m.open.items[i], err);
    free(m.open.items);
    free(m.points);
    free(m.is_split);
    free(m.stops.items);
    rp_tree_clear(&m.tree);
    return ok;
}
