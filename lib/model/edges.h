/* edges.h - which triangles meet along which edges, which items hang together, and the mending of seams.
 *
 * A corner is 3 * triangle + 0, 1 or 2. It also stands for the side of the triangle that starts there. */
#ifndef RP_MODEL_EDGES_H
#define RP_MODEL_EDGES_H

#include "model/mesh.h"

static inline uint32_t rp_corner_next(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t rp_corner_previous(uint32_t corner)
{
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

static inline uint32_t rp_corner_point(const rp_mesh *mesh, uint32_t corner)
{
    return mesh->triangles[corner / 3].point[corner % 3];
}

/* One side of one triangle. */
typedef struct rp_half_edge {
    uint32_t low, high; /* its points, in order of their numbers */
    uint32_t corner;
    bool falls; /* it runs from high to low */
} rp_half_edge;

/* All 3 * triangle_count sides: those of one edge together, and of these the rising ones first.
 * The caller frees them. NULL means failure. */
rp_half_edge *rp_half_edges_sorted(const rp_mesh *mesh, rp_error *err);
/* How many sides, from sides[first] on, lie on one edge; *rising counts those that run from low to high.
 * In a closed mesh that is half of them. */
size_t rp_half_edges_of_edge(const rp_half_edge *sides, size_t count, size_t first, size_t *rising);

/* For each side, the one that runs the other way and bounds the same wedge of solid, or RP_MESH_NONE.
 * The caller frees them. NULL means failure. */
uint32_t *rp_twins_find(const rp_mesh *mesh, rp_error *err);
/* The same, after giving parts that only touch points and edges of their own. Points are numbered anew. */
uint32_t *rp_mesh_separate(rp_mesh *mesh, rp_error *err);

/* Gives a corner of `piece` the normal and texture coordinate of `whole` at these weights. */
bool rp_corner_blend(rp_mesh *mesh, rp_triangle *piece, int corner, const rp_triangle *whole, rp_vec3 weights,
                     rp_error *err);
/* Makes a side start at a point that lies on it. The rest of its triangle is appended, with its corners in
 * the same order. */
bool rp_side_split(rp_mesh *mesh, uint32_t corner, uint32_t point, rp_error *err);
/* Makes a triangle face the other way, with normals to match. */
bool rp_mesh_turn(rp_mesh *mesh, size_t triangle, rp_error *err);
/* Makes one of any two points that are within each other's reach, and drops the triangles that lose a corner.
 * A point with a negative reach takes no part. Adds the number of joins to *count. */
bool rp_mesh_join_points(rp_mesh *mesh, const double *reaches, size_t *count, rp_error *err);

/* Disjoint sets of the numbers below count, each alone at first. The caller frees them; NULL means failure.
 */
uint32_t *rp_sets_new(size_t count, rp_error *err);
/* The least member of the item's set. */
uint32_t rp_sets_find(uint32_t *sets, uint32_t item);
void rp_sets_join(uint32_t *sets, uint32_t a, uint32_t b);

/* Splits triangles at the points of open edges that lie within `gap` of an open edge of theirs. One call
 * splits one side of a triangle, and stops early on a heap of loose faces. `sides` are the mesh's, and are
 * out of date if it has gained triangles. */
bool rp_junctions_split(rp_mesh *mesh, const rp_half_edge *sides, double gap, rp_error *err);

/* Joins points on open edges that lie together, as at the seams of textures and normals, mends T-junctions,
 * and turns faces that disagree with those around them. The mesh may still be open. */
bool rp_mesh_weld(rp_mesh *mesh, rp_error *err);

#endif
