/* bvh.c - queries on a tree of a mesh's triangles. */
#include "model/bvh.h"

#include "base/memory.h"

enum { LEAF_TRIANGLES = 4 };

/* Boxes and triangles count as this much larger, so that rounding opens no cracks. */
#define OVERLAP 1e-10

typedef struct ray {
    rp_vec3 origin, direction, inverse;
} ray;

static rp_box triangle_box(const rp_mesh *mesh, size_t triangle)
{
    rp_box box = RP_BOX_EMPTY;
    for (int corner = 0; corner < 3; corner++)
        box = rp_box_include(box, mesh->points[mesh->triangles[triangle].point[corner]]);
    return box;
}

bool rp_bvh_build(rp_bvh *out, const rp_mesh *mesh, rp_error *err)
{
    *out = (rp_bvh){0};
    rp_box *boxes = rp_alloc(mesh->triangle_count, sizeof *boxes, err);
    if (!boxes)
        return false;
    double margin = OVERLAP * rp_box_diagonal(rp_mesh_bounds(mesh));
    for (size_t i = 0; i < mesh->triangle_count; i++)
        boxes[i] = rp_box_grow(triangle_box(mesh, i), margin);
    bool ok = rp_tree_build(&out->tree, boxes, mesh->triangle_count, LEAF_TRIANGLES, err);
    out->mesh = ok ? mesh : NULL;
    free(boxes);
    return ok;
}

void rp_bvh_clear(rp_bvh *bvh)
{
    rp_tree_clear(&bvh->tree);
    bvh->mesh = NULL;
}

static ray make_ray(rp_vec3 origin, rp_vec3 direction)
{
    return (ray){origin, direction, {1 / direction.x, 1 / direction.y, 1 / direction.z}};
}

/* Where the ray enters the box, or INFINITY. */
static double enter_box(const ray *r, rp_box box)
{
    rp_vec3 low = rp_vec3_sub(box.low, r->origin), high = rp_vec3_sub(box.high, r->origin);
    low = (rp_vec3){low.x * r->inverse.x, low.y * r->inverse.y, low.z * r->inverse.z};
    high = (rp_vec3){high.x * r->inverse.x, high.y * r->inverse.y, high.z * r->inverse.z};
    rp_vec3 in = rp_vec3_min(low, high), out = rp_vec3_max(low, high);
    double enter = 0, leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        enter = rp_vec3_at(in, axis) > enter ? rp_vec3_at(in, axis) : enter;
        leave = rp_vec3_at(out, axis) < leave ? rp_vec3_at(out, axis) : leave;
    }
    return enter <= leave ? enter : INFINITY;
}

/* Where the ray meets the triangle, or INFINITY (Moller and Trumbore). */
static double meet_triangle(const ray *r, const rp_mesh *mesh, uint32_t triangle, double overlap)
{
    const uint32_t *point = mesh->triangles[triangle].point;
    rp_vec3 a = mesh->points[point[0]];
    rp_vec3 ab = rp_vec3_sub(mesh->points[point[1]], a), ac = rp_vec3_sub(mesh->points[point[2]], a);
    rp_vec3 from_a = rp_vec3_sub(r->origin, a);
    rp_vec3 across_ac = rp_vec3_cross(r->direction, ac), across_ab = rp_vec3_cross(from_a, ab);
    double scale = 1 / rp_vec3_dot(ab, across_ac);
    double u = rp_vec3_dot(from_a, across_ac) * scale, v = rp_vec3_dot(r->direction, across_ab) * scale;
    double t = rp_vec3_dot(ac, across_ab) * scale;
    return u >= -overlap && v >= -overlap && u + v <= 1 + overlap && t >= 0 ? t : INFINITY;
}

static rp_vec3 nearest_on_triangle(const rp_mesh *mesh, uint32_t triangle, rp_vec3 to)
{
    const uint32_t *point = mesh->triangles[triangle].point;
    rp_vec3 a = mesh->points[point[0]], b = mesh->points[point[1]], c = mesh->points[point[2]];
    return rp_vec3_blend(a, b, c, rp_triangle_nearest(a, b, c, to));
}

/* What a search makes least: the way along a ray, or the squared distance from its origin. */
typedef enum measure { ALONG_RAY, FROM_ORIGIN } measure;

static inline double measure_box(measure by, const ray *r, rp_box box)
{
    return by == ALONG_RAY ? enter_box(r, box) : rp_box_distance_squared(box, r->origin);
}

static inline double measure_triangle(measure by, const ray *r, const rp_mesh *mesh, uint32_t triangle)
{
    if (by == ALONG_RAY)
        return meet_triangle(r, mesh, triangle, OVERLAP);
    return rp_vec3_distance_squared(nearest_on_triangle(mesh, triangle, r->origin), r->origin);
}

/* Lowers *least to the measure of the best triangle and returns it, or returns RP_MESH_NONE. */
static inline uint32_t search(const rp_bvh *bvh, measure by, const ray *r, double *least)
{
    struct {
        uint32_t node;
        double bound;
    } pending[RP_TREE_MAX_DEPTH];
    size_t depth = bvh->tree.node_count > 0;
    pending[0].node = 0;
    pending[0].bound = 0;
    uint32_t best = RP_MESH_NONE;
    while (depth > 0) {
        if (!(pending[--depth].bound < *least))
            continue;
        const rp_tree_node *node = &bvh->tree.nodes[pending[depth].node];
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            double found = measure_triangle(by, r, bvh->mesh, bvh->tree.items[i]);
            if (found < *least) {
                *least = found;
                best = bvh->tree.items[i];
            }
        }
        if (node->count > 0)
            continue;
        const rp_tree_node *children = &bvh->tree.nodes[node->first];
        double bound[2] = {measure_box(by, r, children[0].box), measure_box(by, r, children[1].box)};
        uint32_t further = bound[1] > bound[0];
        for (uint32_t i = 0; i < 2; i++) {
            pending[depth].node = node->first + (further ^ i);
            pending[depth++].bound = bound[further ^ i];
        }
    }
    return best;
}

static bool describe(const rp_bvh *bvh, uint32_t triangle, rp_vec3 point, double distance, rp_mesh_hit *hit)
{
    *hit = (rp_mesh_hit){point, rp_vec3_unit(rp_mesh_face_vector(bvh->mesh, triangle)), distance, triangle};
    return true;
}

bool rp_bvh_ray(const rp_bvh *bvh, rp_vec3 origin, rp_vec3 direction, double reach, rp_mesh_hit *hit)
{
    ray r = make_ray(origin, direction);
    double t = nextafter(reach, INFINITY);
    uint32_t best = search(bvh, ALONG_RAY, &r, &t);
    return best != RP_MESH_NONE && describe(bvh, best, rp_vec3_add_scaled(origin, direction, t), t, hit);
}

bool rp_bvh_nearest(const rp_bvh *bvh, rp_vec3 point, double reach, rp_mesh_hit *hit)
{
    ray r = {.origin = point};
    double squared = nextafter(reach * reach, INFINITY);
    uint32_t best = search(bvh, FROM_ORIGIN, &r, &squared);
    return best != RP_MESH_NONE &&
           describe(bvh, best, nearest_on_triangle(bvh->mesh, best, point), sqrt(squared), hit);
}

static int count_crossings(const rp_bvh *bvh, const ray *r, uint32_t place)
{
    const rp_tree_node *node = &bvh->tree.nodes[place];
    if (enter_box(r, node->box) == INFINITY)
        return 0;
    if (node->count == 0)
        return count_crossings(bvh, r, node->first) + count_crossings(bvh, r, node->first + 1);
    int sum = 0;
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        uint32_t triangle = bvh->tree.items[i];
        if (meet_triangle(r, bvh->mesh, triangle, 0) < INFINITY)
            sum += rp_vec3_dot(rp_mesh_face_vector(bvh->mesh, triangle), r->direction) > 0 ? 1 : -1;
    }
    return sum;
}

int rp_bvh_winding(const rp_bvh *bvh, rp_vec3 point)
{
    ray r = make_ray(point, RP_VEC3_SKEW);
    return bvh->tree.node_count > 0 ? count_crossings(bvh, &r, 0) : 0;
}

bool rp_bvh_may_touch(const rp_bvh *bvh, rp_box box)
{
    rp_tree_walk walk;
    rp_tree_walk_start(&walk, &bvh->tree, box);
    for (uint32_t triangle; rp_tree_walk_next(&walk, &triangle);)
        if (rp_box_overlaps(triangle_box(bvh->mesh, triangle), box))
            return true;
    return false;
}
