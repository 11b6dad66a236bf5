#include "shatter/mesher.h"

#include "base/memory.h"

#include <string.h>

#define ALIKE 1e-9 /* normals and texture coordinates as close as this are shared */
#define PAINT_ALIKE 1e-6F

typedef struct rp_mesher_point {
    uint32_t next;       /* along the outline of the face in hand, until it has been walked */
    uint32_t normal, uv; /* in the face that it was last seen in */
} point_state;

typedef struct face {
    const rp_triangle *origin; /* NULL for a cut */
    const rp_mesh *source;
    rp_vec3 normal;
    rp_vec3 across, up; /* of a cut's texture */
    bool has_normals, has_uvs;
} face;

/* Side 2 * e of edge e is its left, and 2 * e + 1 its right. */
static inline rp_edge side_of(const rp_polyhedron *polyhedron, uint32_t side)
{
    return rp_edge_turned(polyhedron->edges[side / 2], side % 2);
}

static face describe_face(const rp_mesher *mesher, const rp_carver *carver, const rp_mesh *source,
                          uint32_t number)
{
    if (number < carver->triangle_count) {
        const rp_triangle *origin = &source->triangles[number];
        return (face){.origin = origin,
                      .source = source,
                      .normal = rp_mesh_face_vector(source, number),
                      .has_normals = origin->normal[0] != RP_MESH_NONE,
                      .has_uvs = origin->uv[0] != RP_MESH_NONE};
    }
    face cut = {.source = source,
                .normal = carver->cut_normals[number - carver->triangle_count],
                .has_normals = mesher->cut_normals,
                .has_uvs = mesher->cut_uv_scale > 0};
    if (cut.has_uvs) {
        cut.across = rp_vec3_scale(rp_vec3_perpendicular(cut.normal), mesher->cut_uv_scale);
        cut.up = rp_vec3_cross(cut.normal, cut.across);
    }
    return cut;
}

/* Uses again the point's last normal, or the mesh's, if it is the same. */
static bool set_normal(rp_mesh *mesh, uint32_t *place, rp_vec3 normal, rp_error *err)
{
    const uint32_t known[] = {*place, (uint32_t)mesh->normal_count - 1};
    for (size_t i = 0; i < RP_COUNT(known); i++) {
        *place = known[i];
        if (*place != RP_MESH_NONE && rp_vec3_within(rp_vec3_sub(mesh->normals[*place], normal), ALIKE))
            return true;
    }
    *place = (uint32_t)mesh->normal_count;
    return rp_mesh_add_normal(mesh, normal, err);
}

static bool are_alike(const float *a, const float *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabsf(a[i] - b[i]) > PAINT_ALIKE)
            return false;
    return true;
}

static bool has_paint(const rp_mesh *mesh, uint32_t uv, const rp_paint *paint)
{
    rp_paint own = rp_mesh_paint(mesh, uv);
    bool alike = are_alike(own.color, paint->color, 4) && are_alike(own.tangent, paint->tangent, 4);
    for (size_t set = 0; set < RP_COUNT(own.uvs); set++)
        alike = alike && are_alike(own.uvs[set], paint->uvs[set], 2);
    return alike;
}

/* `paint` is NULL if the source has none. */
static bool set_uv(rp_mesh *mesh, uint32_t *place, rp_vec2 uv, const rp_paint *paint, rp_error *err)
{
    if (*place != RP_MESH_NONE &&
        fabs(mesh->uvs[*place].x - uv.x) + fabs(mesh->uvs[*place].y - uv.y) < ALIKE &&
        (!paint || has_paint(mesh, *place, paint)))
        return true;
    *place = (uint32_t)mesh->uv_count;
    return rp_mesh_add_uv(mesh, uv, err) && (!paint || rp_mesh_set_paint(mesh, *place, *paint, err));
}

static rp_vec3 blend(const rp_vec3 *items, const uint32_t corners[3], rp_vec3 weights)
{
    return rp_vec3_blend(items[corners[0]], items[corners[1]], items[corners[2]], weights);
}

static rp_vec2 blend_uvs(const rp_vec2 *uvs, const uint32_t corners[3], rp_vec3 weights)
{
    rp_vec2 a = uvs[corners[0]], b = uvs[corners[1]], c = uvs[corners[2]];
    return (rp_vec2){rp_vec3_dot((rp_vec3){a.x, b.x, c.x}, weights),
                     rp_vec3_dot((rp_vec3){a.y, b.y, c.y}, weights)};
}

/* Most corners are the triangle's own. */
static rp_vec3 weights_at(const face *f, rp_vec3 at)
{
    const rp_vec3 *points = f->source->points;
    const uint32_t *corner = f->origin->point;
    for (int i = 0; i < 3; i++)
        if (points[corner[i]].x == at.x && points[corner[i]].y == at.y && points[corner[i]].z == at.z)
            return rp_vec3_axis(i);
    return rp_triangle_nearest(points[corner[0]], points[corner[1]], points[corner[2]], at);
}

static bool dress_corner(rp_mesher *mesher, const face *f, uint32_t point, rp_error *err)
{
    if (!f->has_normals && !f->has_uvs)
        return true;
    rp_vec3 at = mesher->mesh.points[point], normal = f->normal;
    rp_vec2 uv = {rp_vec3_dot(at, f->across), rp_vec3_dot(at, f->up)};
    bool is_painted = f->has_uvs && f->source && f->source->paint_count > 0;
    rp_paint paint = RP_PAINT_PLAIN;
    if (f->origin && f->source) {
        rp_vec3 weights = weights_at(f, at);
        if (f->has_normals)
            normal = rp_vec3_unit(blend(f->source->normals, f->origin->normal, weights));
        if (f->has_uvs)
            uv = blend_uvs(f->source->uvs, f->origin->uv, weights);
        if (is_painted)
            paint = rp_mesh_blend_paint(f->source, f->origin->uv, weights);
    }
    point_state *state = &mesher->points[point];
    return (!f->has_normals || set_normal(&mesher->mesh, &state->normal, normal, err)) &&
           (!f->has_uvs || set_uv(&mesher->mesh, &state->uv, uv, is_painted ? &paint : NULL, err));
}

/* Hands the loops of a face, whose sides are listed from `last`, to the polygon. */
static bool trace_loops(rp_mesher *mesher, const rp_polyhedron *polyhedron, const face *f, uint32_t last,
                        rp_error *err)
{
    for (uint32_t link = last; link; link = mesher->earlier_sides[link - 1]) {
        rp_edge side = side_of(polyhedron, link - 1);
        mesher->points[side.from].next = side.to;
    }
    rp_polygon_start(&mesher->polygon, f->normal);
    for (uint32_t link = last; link; link = mesher->earlier_sides[link - 1]) {
        uint32_t point = side_of(polyhedron, link - 1).from;
        if (mesher->points[point].next == RP_MESH_NONE)
            continue;
        do {
            if (!rp_polygon_add(&mesher->polygon, polyhedron->points[point], point, err) ||
                !dress_corner(mesher, f, point, err))
                return false;
            uint32_t next = mesher->points[point].next;
            mesher->points[point].next = RP_MESH_NONE;
            point = next;
        } while (mesher->points[point].next != RP_MESH_NONE);
        rp_polygon_close(&mesher->polygon);
    }
    return true;
}

static bool add_triangles(rp_mesher *mesher, const face *f, rp_error *err)
{
    rp_mesh *mesh = &mesher->mesh;
    const rp_polygon *polygon = &mesher->polygon;
    if (!RP_RESERVE(mesh->triangles, mesh->triangle_capacity, mesh->triangle_count + polygon->triangle_count,
                    err))
        return false;
    for (size_t i = 0; i < polygon->triangle_count; i++) {
        rp_triangle *triangle = &mesh->triangles[mesh->triangle_count++];
        triangle->material = f->origin ? f->origin->material : RP_MESH_INSIDE;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t point = triangle->point[corner] = polygon->triangles[i][corner];
            triangle->normal[corner] = f->has_normals ? mesher->points[point].normal : RP_MESH_NONE;
            triangle->uv[corner] = f->has_uvs ? mesher->points[point].uv : RP_MESH_NONE;
        }
    }
    return true;
}

/* Links the sides of each face. A link is 1 + a side, and last_sides is all 0 between polyhedra. */
static bool list_sides(rp_mesher *mesher, const rp_polyhedron *polyhedron, size_t face_count, rp_error *err)
{
    size_t had = mesher->face_capacity;
    if (!RP_RESERVE(mesher->earlier_sides, mesher->side_capacity, 2 * polyhedron->edge_count, err) ||
        !RP_RESERVE(mesher->last_sides, mesher->face_capacity, face_count, err))
        return false;
    memset(mesher->last_sides + had, 0, (mesher->face_capacity - had) * sizeof *mesher->last_sides);
    for (uint32_t side = 0; side < 2 * polyhedron->edge_count; side++) {
        uint32_t *last = &mesher->last_sides[side_of(polyhedron, side).left];
        mesher->earlier_sides[side] = *last;
        *last = side + 1;
    }
    return true;
}

bool rp_mesher_run(rp_mesher *mesher, const rp_polyhedron *polyhedron, const rp_carver *carver,
                   const rp_mesh *source, rp_error *err)
{
    rp_mesh *mesh = &mesher->mesh;
    rp_mesh_reset(mesh);
    if (!RP_RESERVE(mesh->points, mesh->point_capacity, polyhedron->point_count, err) ||
        !RP_RESERVE(mesher->points, mesher->point_capacity, polyhedron->point_count, err) ||
        !list_sides(mesher, polyhedron, carver->triangle_count + carver->cut_count, err))
        return false;
    for (size_t i = 0; i < polyhedron->point_count; i++) {
        mesh->points[mesh->point_count++] = polyhedron->points[i];
        mesher->points[i] = (point_state){RP_MESH_NONE, RP_MESH_NONE, RP_MESH_NONE};
    }
    bool ok = true;
    for (uint32_t side = 0; side < 2 * polyhedron->edge_count; side++) {
        uint32_t number = side_of(polyhedron, side).left, last = mesher->last_sides[number];
        mesher->last_sides[number] = 0;
        if (ok && last && !(mesher->is_sheet && number >= source->triangle_count)) {
            face f = describe_face(mesher, carver, source, number);
            ok = trace_loops(mesher, polyhedron, &f, last, err) && rp_polygon_fill(&mesher->polygon, err) &&
                 add_triangles(mesher, &f, err);
        }
    }
    return ok;
}

void rp_mesher_clear(rp_mesher *mesher)
{
    rp_mesh_clear(&mesher->mesh);
    rp_polygon_clear(&mesher->polygon);
    free(mesher->points);
    free(mesher->last_sides);
    free(mesher->earlier_sides);
    *mesher = (rp_mesher){0};
}
