/* mesher.h - turn a carved polyhedron back into triangles, with normals and texture coordinates. */
#ifndef RP_SHATTER_MESHER_H
#define RP_SHATTER_MESHER_H

#include "model/polygon.h"
#include "shatter/carve.h"

/* Start zeroed, with the first three set; one serves any number of polyhedra. */
typedef struct rp_mesher {
    bool cut_normals;    /* whether cut faces get normals */
    double cut_uv_scale; /* their texture coordinates for a unit of length, or 0 for none */
    bool is_sheet;       /* whether to leave out all but the source's own faces */
    rp_mesh mesh;        /* the last result */

    /* The rest is working memory. */
    rp_polygon polygon;
    struct rp_mesher_point *points;
    uint32_t *last_sides, *earlier_sides;
    size_t point_capacity, face_capacity, side_capacity;
} rp_mesher;

/* Fills mesher->mesh. Faces that came from `source` keep their material, and their normals and texture
 * coordinates are interpolated. Cut faces are flat and of the material RP_MESH_INSIDE. */
bool rp_mesher_run(rp_mesher *mesher, const rp_polyhedron *polyhedron, const rp_carver *carver,
                   const rp_mesh *source, rp_error *err);
void rp_mesher_clear(rp_mesher *mesher);

#endif
