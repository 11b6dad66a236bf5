/* holes.h - span the open rims of a mesh with triangles. */
#ifndef RP_MODEL_HOLES_H
#define RP_MODEL_HOLES_H

#include "model/mesh.h"

/* An edge with a face on one side only, running as it does in that face. */
typedef struct rp_rim_edge {
    uint32_t from, to;
} rp_rim_edge;

/* Puts the edges of each loop one after another. Chains with loose ends come whole too. */
bool rp_rim_order(rp_rim_edge *rim, size_t count, rp_error *err);
/* For an ordered rim: where the loop that starts at `first` ends. */
size_t rp_rim_loop_end(const rp_rim_edge *rim, size_t count, size_t first);

/* Appends plain triangles, over the rim's own points, that close it. Its edges may come in any order, and a
 * chain with loose ends is closed by a chord. Loops in one plane make one face, so a pipe keeps its bore. */
bool rp_holes_fill(rp_mesh *mesh, const rp_rim_edge *rim, size_t count, rp_error *err);

/* An open edge of one of several separate surfaces. */
typedef struct rp_panel_edge {
    rp_rim_edge edge;
    uint32_t panel; /* below panel_count */
    double size;    /* that panel's diagonal */
} rp_panel_edge;

/* Appends pairs of plain triangles that tie together panels whose rims lie side by side. */
bool rp_panels_bridge(rp_mesh *mesh, const rp_panel_edge *edges, size_t count, size_t panel_count,
                      rp_error *err);

#endif
