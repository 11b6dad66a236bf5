#include "model/edges.h"

#include "base/memory.h"

static rp_half_edge side_at(const rp_mesh *mesh, uint32_t corner)
{
    const uint32_t *point = mesh->triangles[corner / 3].point;
    uint32_t from = point[corner % 3], to = point[(corner + 1) % 3];
    return from < to ? (rp_half_edge){from, to, corner, false} : (rp_half_edge){to, from, corner, true};
}

static int compare_sides(const void *left, const void *right)
{
    const rp_half_edge *a = left, *b = right;
    if (a->high != b->high)
        return a->high < b->high ? -1 : 1;
    if (a->falls != b->falls)
        return a->falls ? 1 : -1;
    return a->corner < b->corner ? -1 : 1;
}

rp_half_edge *rp_half_edges_sorted(const rp_mesh *mesh, rp_error *err)
{
    uint32_t count = (uint32_t)(3 * mesh->triangle_count);
    uint32_t *ends = rp_alloc(mesh->point_count + 1, sizeof *ends, err);
    rp_half_edge *sides = ends ? rp_alloc(count, sizeof *sides, err) : NULL;
    if (sides) {
        for (uint32_t corner = 0; corner < count; corner++)
            ends[side_at(mesh, corner).low + 1]++;
        for (size_t i = 0; i < mesh->point_count; i++)
            ends[i + 1] += ends[i];
        for (uint32_t corner = 0; corner < count; corner++) {
            rp_half_edge side = side_at(mesh, corner);
            sides[ends[side.low]++] = side;
        }
        for (size_t i = 0, first = 0; i < mesh->point_count; first = ends[i++])
            rp_sort(sides + first, ends[i] - first, sizeof *sides, compare_sides);
    }
    free(ends);
    return sides;
}

size_t rp_half_edges_of_edge(const rp_half_edge *sides, size_t count, size_t first, size_t *rising)
{
    size_t end = first;
    *rising = 0;
    for (; end < count && sides[end].low == sides[first].low && sides[end].high == sides[first].high; end++)
        *rising += !sides[end].falls;
    return end - first;
}

/* The angle through the solid from one face of an edge to another. Faces that lie back to back have
 * nothing between them, so that is the full turn. */
static double inner_angle(const rp_mesh *mesh, rp_half_edge rising, rp_half_edge falling)
{
    rp_vec3 along = rp_vec3_unit(rp_vec3_sub(mesh->points[rising.high], mesh->points[rising.low]));
    rp_vec3 out = rp_mesh_face_vector(mesh, rising.corner / 3);
    rp_vec3 other_out = rp_mesh_face_vector(mesh, falling.corner / 3);
    double angle = atan2(rp_vec3_dot(rp_vec3_cross(out, other_out), along), -rp_vec3_dot(out, other_out));
    return angle < 1e-5 ? angle + 2 * M_PI : angle;
}

size_t rp_half_edges_match(const rp_mesh *mesh, rp_half_edge *sides, size_t first)
{
    enum { MOST_COMPARED = 32 };
    size_t count;
    rp_half_edges_of_edge(sides, 3 * mesh->triangle_count, first, &count);
    rp_half_edge *rising = sides + first, *falling = rising + count;
    for (size_t i = 0; i + 1 < count && count <= MOST_COMPARED; i++) {
        for (size_t j = i + 1; j < count; j++) {
            if (inner_angle(mesh, rising[i], falling[j]) < inner_angle(mesh, rising[i], falling[i])) {
                rp_half_edge swapped = falling[i];
                falling[i] = falling[j];
                falling[j] = swapped;
            }
        }
    }
    return count;
}

uint32_t *rp_sets_new(size_t count, rp_error *err)
{
    uint32_t *sets = rp_alloc(count, sizeof *sets, err);
    for (uint32_t i = 0; sets && i < count; i++)
        sets[i] = i;
    return sets;
}

uint32_t rp_sets_find(uint32_t *sets, uint32_t item)
{
    for (; sets[item] != item; item = sets[item])
        sets[item] = sets[sets[item]];
    return item;
}

void rp_sets_join(uint32_t *sets, uint32_t a, uint32_t b)
{
    a = rp_sets_find(sets, a);
    b = rp_sets_find(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
}
