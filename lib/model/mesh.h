/* mesh.h - triangles over shared points, with normals, texture coordinates and materials. */
#ifndef RP_MODEL_MESH_H
#define RP_MODEL_MESH_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "model/vector.h"

#define RP_MESH_NONE UINT32_MAX         /* no normal, texture coordinate, material or parent */
#define RP_MESH_INSIDE (UINT32_MAX - 1) /* the material of a face made by a cut */

/* Corners run anticlockwise, seen from outside. */
typedef struct rp_triangle {
    uint32_t point[3];
    uint32_t normal[3]; /* or RP_MESH_NONE at all three */
    uint32_t uv[3];     /* or RP_MESH_NONE at all three */
    uint32_t material;  /* among the model's materials, RP_MESH_NONE or RP_MESH_INSIDE */
} rp_triangle;

#define RP_UV_SETS 4

/* What else colours a corner. It goes with the corner's texture coordinate, and is blended as that is. */
typedef struct rp_paint {
    float color[4];               /* linear red, green, blue and opacity */
    float tangent[4];             /* for a normal map: a direction, and 1 or -1; all 0 if there is none */
    float uvs[RP_UV_SETS - 1][2]; /* the sets after the first */
} rp_paint;

#define RP_PAINT_PLAIN ((rp_paint){.color = {1, 1, 1, 1}})

/* The paint of a surface that is turned or stretched. */
rp_paint rp_paint_mapped(rp_paint paint, rp_mat3 map);

/* A zeroed mesh is empty. It owns its arrays. */
typedef struct rp_mesh {
    rp_vec3 *points;
    rp_vec3 *normals;
    rp_vec2 *uvs; /* v runs up the image, as in OBJ */
    rp_triangle *triangles;
    rp_paint *paints; /* for the first paint_count of the uvs; most meshes have none */
    size_t point_count, normal_count, uv_count, triangle_count, paint_count;
    size_t point_capacity, normal_capacity, uv_capacity, triangle_capacity, paint_capacity;
} rp_mesh;

/* A triangle with no normals, texture coordinates or material. */
static inline rp_triangle rp_triangle_plain(uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t none = RP_MESH_NONE;
    return (rp_triangle){{a, b, c}, {none, none, none}, {none, none, none}, none};
}

/* Makes a triangle face the other way; its normals are left alone. */
void rp_triangle_reverse(rp_triangle *triangle);

/* Each adds one item at the end of its array. */
bool rp_mesh_add_point(rp_mesh *mesh, rp_vec3 point, rp_error *err);
bool rp_mesh_add_normal(rp_mesh *mesh, rp_vec3 normal, rp_error *err);
bool rp_mesh_add_uv(rp_mesh *mesh, rp_vec2 uv, rp_error *err);
bool rp_mesh_add_triangle(rp_mesh *mesh, rp_triangle triangle, rp_error *err);

static inline rp_paint rp_mesh_paint(const rp_mesh *mesh, uint32_t uv)
{
    return uv < mesh->paint_count ? mesh->paints[uv] : RP_PAINT_PLAIN;
}

/* A texture coordinate in any of the sets; 0, 0 for RP_MESH_NONE. */
rp_vec2 rp_mesh_uv(const rp_mesh *mesh, uint32_t uv, int set);
bool rp_mesh_set_paint(rp_mesh *mesh, uint32_t uv, rp_paint paint, rp_error *err);
/* The paint among three texture coordinates, weighted by x, y and z. */
rp_paint rp_mesh_blend_paint(const rp_mesh *mesh, const uint32_t uvs[3], rp_vec3 weights);
/* Adds the texture coordinate, with its paint, among three of `source`, which may be the same mesh. */
bool rp_mesh_add_blended_uv(rp_mesh *mesh, const rp_mesh *source, const uint32_t uvs[3], rp_vec3 weights,
                            rp_error *err);

/* Adds a closed box of 12 plain triangles. */
bool rp_mesh_add_box(rp_mesh *mesh, rp_box box, rp_error *err);
/* *out starts empty; the caller clears it, after a failure too. */
bool rp_mesh_copy(rp_mesh *out, const rp_mesh *mesh, rp_error *err);
/* Adds a mapped copy of another mesh. Faces stay outward under a map that mirrors. */
bool rp_mesh_append(rp_mesh *mesh, const rp_mesh *other, rp_affine map, rp_error *err);

/* Brings the triangles of each material together, and otherwise keeps their order. */
bool rp_mesh_sort_by_material(rp_mesh *mesh, rp_error *err);

/* The box around all points. */
rp_box rp_mesh_bounds(const rp_mesh *mesh);
/* The generalised winding number: near 1 inside a mesh, even an open one, and near 0 outside. */
double rp_mesh_winding(const rp_mesh *mesh, rp_vec3 point);
/* Points out of a triangle's front, and is twice as long as the triangle's area. */
rp_vec3 rp_mesh_face_vector(const rp_mesh *mesh, size_t triangle);

/* Empties the mesh but keeps its memory, for filling again. */
void rp_mesh_reset(rp_mesh *mesh);
/* Releases what the mesh owns and zeroes it. */
void rp_mesh_clear(rp_mesh *mesh);

/* Copies some triangles of a mesh, with only the points, normals and texture coordinates that they use,
 * in time that does not depend on the size of the source. Start zeroed; one serves any number of meshes. */
typedef struct rp_mesh_picker {
    uint32_t *slots; /* 1 + the new place of each point, normal and texture coordinate; 0 between calls */
    size_t capacity;
} rp_mesh_picker;

/* With no list, it takes the first `count`. *out starts empty; the caller clears it, after a failure too. */
bool rp_mesh_pick(rp_mesh *out, rp_mesh_picker *picker, const rp_mesh *from, const uint32_t *triangles,
                  size_t count, rp_error *err);
void rp_mesh_picker_clear(rp_mesh_picker *picker);

#endif
