/* carve.h - cut a closed solid, convex or not, with one plane after another.
 *
 * A polyhedron is only points and edges, and each edge names the two faces that it parts. A face may have any
 * number of outlines and holes, and is not made into triangles until the last cut is done. A cut decides
 * once for each point whether it stays, and all else follows from that: so no rounding can open the
 * polyhedron. */
#ifndef RP_SHATTER_CARVE_H
#define RP_SHATTER_CARVE_H

#include "model/mesh.h"

typedef struct rp_edge {
    uint32_t from, to;
    uint32_t left, right; /* the outline of `left` runs from `from` to `to`, and that of `right` back */
} rp_edge;

/* The same edge, described from its other end if `turn` is set. */
static inline rp_edge rp_edge_turned(rp_edge edge, bool turn)
{
    const uint32_t ends[2] = {edge.from, edge.to}, faces[2] = {edge.left, edge.right};
    return (rp_edge){ends[turn], ends[!turn], faces[turn], faces[!turn]};
}

/* A zeroed polyhedron is empty. */
typedef struct rp_polyhedron {
    rp_vec3 *points;
    rp_edge *edges;
    size_t point_count, edge_count;
    size_t point_capacity, edge_capacity;
} rp_polyhedron;

/* Faces are numbered: first the triangles of the mesh that polyhedra came from, then the cuts. Start zeroed,
 * with `tolerance` and `triangle_count` set. */
typedef struct rp_carver {
    double tolerance; /* a plane that comes this close to a point is moved inwards, clear of it */
    size_t triangle_count;
    rp_vec3 *cut_normals;
    size_t cut_count; /* lower it to forget cuts that no polyhedron has any more */

    /* The rest is working memory. */
    struct rp_carver_point *points;
    struct rp_carver_face *faces;
    struct rp_carver_crossing *crossings;
    struct rp_carver_end *exits, *entries;
    size_t cut_capacity, point_capacity, face_capacity, crossing_capacity, exit_capacity, entry_capacity;
} rp_carver;

/* These two replace what *polyhedron held, and use its memory again. The mesh is welded. If it is open,
 * one more face, numbered after its triangles, borders all its open edges. */
bool rp_polyhedron_from_mesh(rp_polyhedron *polyhedron, const rp_mesh *mesh, rp_error *err);
bool rp_polyhedron_copy(rp_polyhedron *polyhedron, const rp_polyhedron *other, rp_error *err);
/* The same, for a box whose sides count as six new cuts. */
bool rp_polyhedron_from_box(rp_polyhedron *polyhedron, rp_carver *carver, rp_box box, rp_error *err);
rp_box rp_polyhedron_bounds(const rp_polyhedron *polyhedron);
void rp_polyhedron_clear(rp_polyhedron *polyhedron);

/* Removes what lies beyond the plane through `point`, on the side that the unit normal points to, and closes
 * the wound with a new face. cut_count rises only if there is a wound. */
bool rp_carve(rp_carver *carver, rp_polyhedron *polyhedron, rp_vec3 point, rp_vec3 normal, rp_error *err);
void rp_carver_clear(rp_carver *carver);

#endif
