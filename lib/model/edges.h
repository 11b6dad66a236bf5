/* edges.h - which triangles meet along which edges, which items hang together, and the mending of seams. */
#ifndef RP_MODEL_EDGES_H
#define RP_MODEL_EDGES_H

#include "model/mesh.h"

/* One side of one triangle. */
typedef struct rp_half_edge {
    uint32_t low, high; /* its points, in order of their numbers */
    uint32_t corner;    /* where it starts: 3 * triangle + 0, 1 or 2 */
    bool falls;         /* it runs from high to low */
} rp_half_edge;

/* All 3 * triangle_count sides: those of one edge together, and of these the rising ones first.
 * The caller frees them. NULL means failure. */
rp_half_edge *rp_half_edges_sorted(const rp_mesh *mesh, rp_error *err);
/* How many sides, from sides[first] on, lie on one edge; *rising counts those that run from low to high.
 * In a closed mesh that is half of them. */
size_t rp_half_edges_of_edge(const rp_half_edge *sides, size_t count, size_t first, size_t *rising);
/* For an edge of a closed mesh: returns that half, and orders the falling sides so that each bounds the same
 * wedge of solid as the rising one in its place. */
size_t rp_half_edges_match(const rp_mesh *mesh, rp_half_edge *sides, size_t first);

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

#define RP_WELD_TOLERANCE 1e-5 /* the widest gap that is closed, as a share of the mesh's diagonal */

/* Joins points on open edges that lie together, as at the seams of textures and normals, and drops triangles
 * that this leaves without three corners. Mends T-junctions. Then gives parts that only touch points of their
 * own. Fails, saying where, if the mesh is still open or its faces disagree about which side is outside. */
bool rp_mesh_weld(rp_mesh *mesh, rp_error *err);

#endif
