/* mesh.c - build and copy meshes. */
#include "model/mesh.h"

#include "base/memory.h"

static void swap_last_two(uint32_t corners[3])
{
    uint32_t second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}

void rp_triangle_reverse(rp_triangle *triangle)
{
    swap_last_two(triangle->point);
    swap_last_two(triangle->normal);
    swap_last_two(triangle->uv);
}

bool rp_mesh_add_point(rp_mesh *mesh, rp_vec3 point, rp_error *err)
{
    if (!RP_RESERVE(mesh->points, mesh->point_capacity, mesh->point_count + 1, err))
        return false;
    mesh->points[mesh->point_count++] = point;
    return true;
}

bool rp_mesh_add_normal(rp_mesh *mesh, rp_vec3 normal, rp_error *err)
{
    if (!RP_RESERVE(mesh->normals, mesh->normal_capacity, mesh->normal_count + 1, err))
        return false;
    mesh->normals[mesh->normal_count++] = normal;
    return true;
}

bool rp_mesh_add_uv(rp_mesh *mesh, rp_vec2 uv, rp_error *err)
{
    if (!RP_RESERVE(mesh->uvs, mesh->uv_capacity, mesh->uv_count + 1, err))
        return false;
    mesh->uvs[mesh->uv_count++] = uv;
    return true;
}

bool rp_mesh_add_triangle(rp_mesh *mesh, rp_triangle triangle, rp_error *err)
{
    if (!RP_RESERVE(mesh->triangles, mesh->triangle_capacity, mesh->triangle_count + 1, err))
        return false;
    mesh->triangles[mesh->triangle_count++] = triangle;
    return true;
}

rp_vec2 rp_mesh_uv(const rp_mesh *mesh, uint32_t uv, int set)
{
    if (uv >= (set == 0 ? mesh->uv_count : mesh->paint_count))
        return (rp_vec2){0, 0};
    return set == 0 ? mesh->uvs[uv]
                    : (rp_vec2){mesh->paints[uv].uvs[set - 1][0], mesh->paints[uv].uvs[set - 1][1]};
}

bool rp_mesh_set_paint(rp_mesh *mesh, uint32_t uv, rp_paint paint, rp_error *err)
{
    if (!RP_RESERVE(mesh->paints, mesh->paint_capacity, (size_t)uv + 1, err))
        return false;
    while (mesh->paint_count <= uv)
        mesh->paints[mesh->paint_count++] = RP_PAINT_PLAIN;
    mesh->paints[uv] = paint;
    return true;
}

/* Counted from a, so that three equal values blend to just that value. */
static float blend(float a, float b, float c, rp_vec3 weights)
{
    return (float)(a + (b - a) * weights.y + (c - a) * weights.z);
}

rp_paint rp_mesh_blend_paint(const rp_mesh *mesh, const uint32_t uvs[3], rp_vec3 weights)
{
    rp_paint a = rp_mesh_paint(mesh, uvs[0]), b = rp_mesh_paint(mesh, uvs[1]),
             c = rp_mesh_paint(mesh, uvs[2]);
    for (int i = 0; i < 4; i++) {
        a.color[i] = blend(a.color[i], b.color[i], c.color[i], weights);
        a.tangent[i] = blend(a.tangent[i], b.tangent[i], c.tangent[i], weights);
    }
    for (int set = 0; set < RP_UV_SETS - 1; set++)
        for (int i = 0; i < 2; i++)
            a.uvs[set][i] = blend(a.uvs[set][i], b.uvs[set][i], c.uvs[set][i], weights);
    return a;
}

bool rp_mesh_add_blended_uv(rp_mesh *mesh, const rp_mesh *source, const uint32_t uvs[3], rp_vec3 weights,
                            rp_error *err)
{
    rp_vec2 a = source->uvs[uvs[0]], b = source->uvs[uvs[1]], c = source->uvs[uvs[2]];
    rp_vec2 uv = {rp_vec3_dot((rp_vec3){a.x, b.x, c.x}, weights),
                  rp_vec3_dot((rp_vec3){a.y, b.y, c.y}, weights)};
    return rp_mesh_add_uv(mesh, uv, err) &&
           (source->paint_count == 0 || rp_mesh_set_paint(mesh, (uint32_t)mesh->uv_count - 1,
                                                          rp_mesh_blend_paint(source, uvs, weights), err));
}

bool rp_mesh_add_box(rp_mesh *mesh, rp_box box, rp_error *err)
{
    static const uint32_t sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    uint32_t first = (uint32_t)mesh->point_count;
    bool ok = true;
    for (int corner = 0; ok && corner < 8; corner++)
        ok = rp_mesh_add_point(mesh, rp_box_corner(box, corner), err);
    for (int i = 0; ok && i < 12; i++) {
        const uint32_t *side = sides[i / 2];
        rp_triangle half =
            rp_triangle_plain(first + side[0], first + side[1 + i % 2], first + side[2 + i % 2]);
        ok = rp_mesh_add_triangle(mesh, half, err);
    }
    return ok;
}

/* NULL for no items, as in a zeroed mesh. */
static void *copy_items(const void *items, size_t count, size_t size, bool *ok, rp_error *err)
{
    void *copy = *ok && count > 0 ? rp_duplicate(items, count, size, err) : NULL;
    *ok = *ok && (copy || count == 0);
    return copy;
}

bool rp_mesh_copy(rp_mesh *out, const rp_mesh *mesh, rp_error *err)
{
    bool ok = true;
    out->points = copy_items(mesh->points, mesh->point_count, sizeof *out->points, &ok, err);
    out->normals = copy_items(mesh->normals, mesh->normal_count, sizeof *out->normals, &ok, err);
    out->uvs = copy_items(mesh->uvs, mesh->uv_count, sizeof *out->uvs, &ok, err);
    out->triangles = copy_items(mesh->triangles, mesh->triangle_count, sizeof *out->triangles, &ok, err);
    out->paints = copy_items(mesh->paints, mesh->paint_count, sizeof *out->paints, &ok, err);
    if (ok) {
        out->paint_count = out->paint_capacity = mesh->paint_count;
        out->point_count = out->point_capacity = mesh->point_count;
        out->normal_count = out->normal_capacity = mesh->normal_count;
        out->uv_count = out->uv_capacity = mesh->uv_count;
        out->triangle_count = out->triangle_capacity = mesh->triangle_count;
    }
    return ok;
}

static void shift(uint32_t corners[3], size_t by)
{
    for (int i = 0; i < 3; i++)
        if (corners[i] != RP_MESH_NONE)
            corners[i] += (uint32_t)by;
}

rp_paint rp_paint_mapped(rp_paint paint, rp_mat3 map)
{
    float *t = paint.tangent;
    rp_vec3 along = rp_vec3_unit(rp_mat3_apply(map, (rp_vec3){t[0], t[1], t[2]}));
    t[0] = (float)along.x;
    t[1] = (float)along.y;
    t[2] = (float)along.z;
    t[3] = rp_mat3_determinant(map) < 0 ? -t[3] : t[3];
    return paint;
}

bool rp_mesh_append(rp_mesh *mesh, const rp_mesh *other, rp_affine map, rp_error *err)
{
    bool mirrors = rp_mat3_determinant(map.linear) < 0, ok = true;
    for (size_t i = 0; ok && i < other->triangle_count; i++) {
        rp_triangle triangle = other->triangles[i];
        shift(triangle.point, mesh->point_count);
        shift(triangle.normal, mesh->normal_count);
        shift(triangle.uv, mesh->uv_count);
        if (mirrors)
            rp_triangle_reverse(&triangle);
        ok = rp_mesh_add_triangle(mesh, triangle, err);
    }
    for (size_t i = 0; ok && i < other->point_count; i++)
        ok = rp_mesh_add_point(mesh, rp_affine_apply(map, other->points[i]), err);
    rp_mat3 for_normals = rp_mat3_transpose(rp_mat3_inverse(map.linear));
    for (size_t i = 0; ok && i < other->normal_count; i++)
        ok = rp_mesh_add_normal(mesh, rp_vec3_unit(rp_mat3_apply(for_normals, other->normals[i])), err);
    for (size_t i = 0; ok && i < other->paint_count; i++)
        ok = rp_mesh_set_paint(mesh, (uint32_t)(mesh->uv_count + i),
                               rp_paint_mapped(other->paints[i], map.linear), err);
    for (size_t i = 0; ok && i < other->uv_count; i++)
        ok = rp_mesh_add_uv(mesh, other->uvs[i], err);
    return ok;
}

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool rp_mesh_sort_by_material(rp_mesh *mesh, rp_error *err)
{
    size_t count = mesh->triangle_count, run = 1;
    while (run < count && mesh->triangles[run].material >= mesh->triangles[run - 1].material)
        run++;
    if (run >= count)
        return true;
    uint64_t *keys = rp_alloc(count, sizeof *keys, err);
    rp_triangle *unsorted = keys ? rp_duplicate(mesh->triangles, count, sizeof *unsorted, err) : NULL;
    bool ok = unsorted != NULL;
    if (ok) {
        for (size_t i = 0; i < count; i++)
            keys[i] = (uint64_t)unsorted[i].material << 32 | i;
        rp_sort(keys, count, sizeof *keys, compare_keys);
        for (size_t i = 0; i < count; i++)
            mesh->triangles[i] = unsorted[keys[i] & UINT32_MAX];
    }
    free(keys);
    free(unsorted);
    return ok;
}

rp_box rp_mesh_bounds(const rp_mesh *mesh)
{
    return rp_box_around(mesh->points, mesh->point_count);
}

rp_vec3 rp_mesh_face_vector(const rp_mesh *mesh, size_t triangle)
{
    const uint32_t *point = mesh->triangles[triangle].point;
    rp_vec3 a = mesh->points[point[0]];
    return rp_vec3_cross(rp_vec3_sub(mesh->points[point[1]], a), rp_vec3_sub(mesh->points[point[2]], a));
}

double rp_mesh_winding(const rp_mesh *mesh, rp_vec3 point)
{
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corner = mesh->triangles[i].point;
        rp_vec3 a = rp_vec3_unit(rp_vec3_sub(mesh->points[corner[0]], point)),
                b = rp_vec3_unit(rp_vec3_sub(mesh->points[corner[1]], point)),
                c = rp_vec3_unit(rp_vec3_sub(mesh->points[corner[2]], point));
        sum += atan2(rp_vec3_dot(a, rp_vec3_cross(b, c)),
                     1 + rp_vec3_dot(a, b) + rp_vec3_dot(b, c) + rp_vec3_dot(c, a));
    }
    return sum / (2 * M_PI);
}

void rp_mesh_reset(rp_mesh *mesh)
{
    mesh->point_count = mesh->normal_count = mesh->uv_count = mesh->triangle_count = mesh->paint_count = 0;
}

void rp_mesh_clear(rp_mesh *mesh)
{
    free(mesh->points);
    free(mesh->normals);
    free(mesh->uvs);
    free(mesh->triangles);
    free(mesh->paints);
    *mesh = (rp_mesh){0};
}

/* Numbers the corners' items in the order that they are first met. */
static void renumber(uint32_t corners[3], uint32_t *slots, size_t *count)
{
    for (int i = 0; i < 3 && corners[i] != RP_MESH_NONE; i++) {
        uint32_t *slot = &slots[corners[i]];
        if (*slot == 0)
            *slot = (uint32_t)++ * count;
        corners[i] = *slot - 1;
    }
}

static void forget(const uint32_t corners[3], uint32_t *slots)
{
    for (int i = 0; i < 3 && corners[i] != RP_MESH_NONE; i++)
        slots[corners[i]] = 0;
}

static void copy_corners(rp_mesh *out, const rp_triangle *now, const rp_mesh *from, const rp_triangle *was)
{
    for (int i = 0; i < 3; i++) {
        out->points[now->point[i]] = from->points[was->point[i]];
        if (was->normal[i] != RP_MESH_NONE)
            out->normals[now->normal[i]] = from->normals[was->normal[i]];
        if (was->uv[i] != RP_MESH_NONE)
            out->uvs[now->uv[i]] = from->uvs[was->uv[i]];
        if (was->uv[i] != RP_MESH_NONE && out->paint_count > 0)
            out->paints[now->uv[i]] = rp_mesh_paint(from, was->uv[i]);
    }
}

bool rp_mesh_pick(rp_mesh *out, rp_mesh_picker *picker, const rp_mesh *from, const uint32_t *triangles,
                  size_t count, rp_error *err)
{
    size_t needed = from->point_count + from->normal_count + from->uv_count + 1;
    if (picker->capacity < needed) {
        rp_mesh_picker_clear(picker);
        picker->slots = rp_alloc(2 * needed, sizeof *picker->slots, err);
        if (!picker->slots)
            return false;
        picker->capacity = 2 * needed;
    }
    if (!RP_RESERVE(out->triangles, out->triangle_capacity, count, err))
        return false;
    out->triangle_count = count;
    uint32_t *points = picker->slots, *normals = points + from->point_count,
             *uvs = normals + from->normal_count;
    for (size_t i = 0; i < count; i++) {
        rp_triangle *triangle = &out->triangles[i];
        *triangle = from->triangles[triangles ? triangles[i] : i];
        renumber(triangle->point, points, &out->point_count);
        renumber(triangle->normal, normals, &out->normal_count);
        renumber(triangle->uv, uvs, &out->uv_count);
    }
    out->paint_count = from->paint_count > 0 ? out->uv_count : 0;
    bool ok = RP_RESERVE(out->points, out->point_capacity, out->point_count, err) &&
              RP_RESERVE(out->paints, out->paint_capacity, out->paint_count, err) &&
              RP_RESERVE(out->normals, out->normal_capacity, out->normal_count, err) &&
              RP_RESERVE(out->uvs, out->uv_capacity, out->uv_count, err);
    for (size_t i = 0; i < count; i++) {
        const rp_triangle *was = &from->triangles[triangles ? triangles[i] : i];
        if (ok)
            copy_corners(out, &out->triangles[i], from, was);
        forget(was->point, points);
        forget(was->normal, normals);
        forget(was->uv, uvs);
    }
    return ok;
}

void rp_mesh_picker_clear(rp_mesh_picker *picker)
{
    free(picker->slots);
    *picker = (rp_mesh_picker){0};
}
