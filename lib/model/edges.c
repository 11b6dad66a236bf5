#include "model/edges.h"

#include "base/memory.h"

#include <string.h>

#define SAME_ANGLE_RAD 1e-5

enum { MOST_COMPARED = 16 }; /* faces on one edge; more are paired in their order */

static inline rp_half_edge side_at(const rp_mesh *mesh, uint32_t triangle, uint32_t which)
{
    const uint32_t *point = mesh->triangles[triangle].point;
    uint32_t from = point[which], to = point[which == 2 ? 0 : which + 1], corner = 3 * triangle + which;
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

/* Most points have few. */
static void sort_sides(rp_half_edge *sides, size_t count)
{
    if (count > 16)
        rp_sort(sides, count, sizeof *sides, compare_sides);
    for (size_t i = 1, j; i < count; i++) {
        rp_half_edge side = sides[i];
        for (j = i; j > 0 && compare_sides(&side, &sides[j - 1]) < 0; j--)
            sides[j] = sides[j - 1];
        sides[j] = side;
    }
}

rp_half_edge *rp_half_edges_sorted(const rp_mesh *mesh, rp_error *err)
{
    uint32_t count = (uint32_t)(3 * mesh->triangle_count);
    uint32_t *ends = rp_alloc(mesh->point_count + 1, sizeof *ends, err);
    rp_half_edge *sides = ends ? rp_alloc(count, sizeof *sides, err) : NULL;
    if (sides) {
        for (uint32_t i = 0; i < count / 3; i++)
            for (uint32_t which = 0; which < 3; which++)
                ends[side_at(mesh, i, which).low + 1]++;
        for (size_t i = 0; i < mesh->point_count; i++)
            ends[i + 1] += ends[i];
        for (uint32_t i = 0; i < count / 3; i++) {
            for (uint32_t which = 0; which < 3; which++) {
                rp_half_edge side = side_at(mesh, i, which);
                sides[ends[side.low]++] = side;
            }
        }
        for (size_t i = 0, first = 0; i < mesh->point_count; first = ends[i++])
            sort_sides(sides + first, ends[i] - first);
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
    return angle < SAME_ANGLE_RAD ? angle + 2 * M_PI : angle;
}

/* Where more than two faces meet, the narrowest wedges are paired first. Of equal ones the earlier faces are,
 * so that two copies of a surface stay apart. */
static void pair_crowded(uint32_t *twins, const rp_mesh *mesh, const rp_half_edge *sides, size_t rising,
                         size_t run)
{
    for (;;) {
        double least = INFINITY;
        uint32_t pair[2] = {0};
        for (size_t i = 0; i < rising; i++) {
            for (size_t j = rising; twins[sides[i].corner] == RP_MESH_NONE && j < run; j++) {
                double angle =
                    twins[sides[j].corner] == RP_MESH_NONE ? inner_angle(mesh, sides[i], sides[j]) : INFINITY;
                if (angle < least - SAME_ANGLE_RAD) {
                    least = angle;
                    pair[0] = sides[i].corner;
                    pair[1] = sides[j].corner;
                }
            }
        }
        if (least == INFINITY)
            return;
        twins[pair[0]] = pair[1];
        twins[pair[1]] = pair[0];
    }
}

/* Sets *is_crowded if any edge has more than two faces. */
static uint32_t *pair_sides(const rp_mesh *mesh, bool *is_crowded, rp_error *err)
{
    size_t count = 3 * mesh->triangle_count;
    rp_half_edge *sides = rp_half_edges_sorted(mesh, err);
    uint32_t *twins = sides ? rp_alloc(count, sizeof *twins, err) : NULL;
    if (twins)
        memset(twins, 0xFF, count * sizeof *twins);
    for (size_t first = 0, run, rising; twins && first < count; first += run) {
        run = rp_half_edges_of_edge(sides, count, first, &rising);
        const rp_half_edge *edge = sides + first;
        *is_crowded |= run > 2;
        if (run > 2 && run <= MOST_COMPARED) {
            pair_crowded(twins, mesh, edge, rising, run);
            continue;
        }
        for (size_t i = 0; i < rising && rising + i < run; i++) {
            twins[edge[i].corner] = edge[rising + i].corner;
            twins[edge[rising + i].corner] = edge[i].corner;
        }
    }
    free(sides);
    return twins;
}

uint32_t *rp_twins_find(const rp_mesh *mesh, rp_error *err)
{
    bool is_crowded = false;
    return pair_sides(mesh, &is_crowded, err);
}

/* Makes one point for each fan of faces around a point, and drops the points that no face uses. */
static bool separate_fans(rp_mesh *mesh, const uint32_t *twins, rp_error *err)
{
    uint32_t count = (uint32_t)(3 * mesh->triangle_count), *fans = rp_sets_new(count, err);
    if (!fans)
        return false;
    for (uint32_t corner = 0; corner < count; corner++)
        if (twins[corner] != RP_MESH_NONE)
            rp_sets_join(fans, corner, rp_corner_next(twins[corner]));
    rp_vec3 *old_points = mesh->points;
    mesh->points = NULL;
    mesh->point_count = mesh->point_capacity = 0;
    bool ok = true;
    for (uint32_t corner = 0; ok && corner < count; corner++) {
        uint32_t first = rp_sets_find(fans, corner), *point = &mesh->triangles[corner / 3].point[corner % 3];
        if (first == corner)
            ok = rp_mesh_add_point(mesh, old_points[*point], err);
        *point = first == corner ? (uint32_t)mesh->point_count - 1 : rp_corner_point(mesh, first);
    }
    free(old_points);
    free(fans);
    return ok;
}

static void link_twins(uint32_t *twins, uint32_t a, uint32_t b)
{
    twins[a] = b;
    if (b != RP_MESH_NONE)
        twins[b] = a;
}

/* Splits a side and its twin in the middle. `twins` has room for two more triangles. */
static bool halve_edge(rp_mesh *mesh, uint32_t *twins, uint32_t corner, rp_error *err)
{
    const uint32_t sides[2] = {corner, twins[corner]}, point = (uint32_t)mesh->point_count;
    rp_vec3 middle = rp_vec3_lerp(mesh->points[rp_corner_point(mesh, sides[0])],
                                  mesh->points[rp_corner_point(mesh, sides[1])], 0.5);
    if (!rp_mesh_add_point(mesh, middle, err))
        return false;
    for (int i = 0; i < 2; i++) {
        uint32_t added = (uint32_t)(3 * mesh->triangle_count) + sides[i] % 3;
        if (!rp_side_split(mesh, sides[i], point, err))
            return false;
        link_twins(twins, rp_corner_previous(added), twins[rp_corner_previous(sides[i])]);
        link_twins(twins, rp_corner_next(added), rp_corner_previous(sides[i]));
        link_twins(twins, added, sides[!i]);
    }
    return true;
}

/* A surface that touches itself along one edge alone still has four faces there, after its fans are apart. */
static bool separate_edges(rp_mesh *mesh, uint32_t **twins, rp_error *err)
{
    size_t count = 3 * mesh->triangle_count, capacity = count;
    rp_half_edge *sides = rp_half_edges_sorted(mesh, err);
    bool ok = sides;
    for (size_t i = 1; ok && i < count; i++) {
        rp_half_edge side = sides[i];
        if (side.falls || side.low != sides[i - 1].low || side.high != sides[i - 1].high)
            continue;
        /* An earlier split may have moved the side to the part of its triangle that was appended. */
        uint32_t corner = side.corner;
        if (rp_corner_point(mesh, corner) == side.low &&
            rp_corner_point(mesh, rp_corner_next(corner)) != side.high)
            corner = rp_corner_next((*twins)[corner]);
        if ((*twins)[corner] != RP_MESH_NONE && rp_corner_point(mesh, corner) == side.low)
            ok = RP_RESERVE(*twins, capacity, 3 * mesh->triangle_count + 6, err) &&
                 halve_edge(mesh, *twins, corner, err);
    }
    free(sides);
    return ok;
}

uint32_t *rp_mesh_separate(rp_mesh *mesh, rp_error *err)
{
    bool is_crowded = false;
    uint32_t *twins = pair_sides(mesh, &is_crowded, err);
    if (twins && separate_fans(mesh, twins, err) && (!is_crowded || separate_edges(mesh, &twins, err)))
        return twins;
    free(twins);
    return NULL;
}

bool rp_corner_blend(rp_mesh *mesh, rp_triangle *piece, int corner, const rp_triangle *whole, rp_vec3 weights,
                     rp_error *err)
{
    if (whole->normal[0] != RP_MESH_NONE) {
        const rp_vec3 *normals = mesh->normals;
        const uint32_t *at = whole->normal;
        rp_vec3 normal = rp_vec3_unit(rp_vec3_blend(normals[at[0]], normals[at[1]], normals[at[2]], weights));
        piece->normal[corner] = (uint32_t)mesh->normal_count;
        if (!rp_mesh_add_normal(mesh, normal, err))
            return false;
    }
    if (whole->uv[0] == RP_MESH_NONE)
        return true;
    piece->uv[corner] = (uint32_t)mesh->uv_count;
    return rp_mesh_add_blended_uv(mesh, mesh, whole->uv, weights, err);
}

bool rp_side_split(rp_mesh *mesh, uint32_t corner, uint32_t point, rp_error *err)
{
    const int from = (int)(corner % 3), to = (from + 1) % 3;
    const rp_triangle whole = mesh->triangles[corner / 3];
    rp_vec3 start = mesh->points[whole.point[from]], way = rp_vec3_sub(mesh->points[whole.point[to]], start);
    double share = rp_vec3_dot(rp_vec3_sub(mesh->points[point], start), way) / rp_vec3_dot(way, way);
    rp_vec3 weights = rp_vec3_lerp(rp_vec3_axis(from), rp_vec3_axis(to), fmin(fmax(share, 0), 1));
    rp_triangle *rest = &mesh->triangles[corner / 3], piece = whole;
    if (!rp_corner_blend(mesh, rest, from, &whole, weights, err))
        return false;
    piece.point[to] = rest->point[from] = point;
    piece.normal[to] = rest->normal[from];
    piece.uv[to] = rest->uv[from];
    return rp_mesh_add_triangle(mesh, piece, err);
}

bool rp_mesh_turn(rp_mesh *mesh, size_t triangle, rp_error *err)
{
    uint32_t *normal = mesh->triangles[triangle].normal;
    rp_triangle_reverse(&mesh->triangles[triangle]);
    rp_vec3 front = rp_mesh_face_vector(mesh, triangle);
    for (int i = 0; i < 3 && normal[i] != RP_MESH_NONE; i++) {
        if (rp_vec3_dot(mesh->normals[normal[i]], front) >= 0)
            continue;
        if (!rp_mesh_add_normal(mesh, rp_vec3_scale(mesh->normals[normal[i]], -1), err))
            return false;
        normal[i] = (uint32_t)mesh->normal_count - 1;
    }
    return true;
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
