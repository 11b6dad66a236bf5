/* shells.h - from any heap of triangles to the one closed surface around it, and the sheets left over. */
#ifndef RP_MODEL_SHELLS_H
#define RP_MODEL_SHELLS_H

#include "model/mesh.h"

/* Closed shells, which may pass through each other and themselves. */
typedef struct rp_shells {
    rp_mesh mesh;         /* each point has one fan of faces, and each edge two faces */
    uint32_t *twins;      /* owned; as from rp_twins_find */
    size_t first_cap;     /* the triangles from here on were added to close holes */
    rp_mesh sheets;       /* what encloses nothing, or would look different if it were closed */
    const bool *is_clear; /* borrowed; for each material, whether it can be seen through; may be NULL */
    bool has_clear;       /* one of those is on a closed shell, so that what is buried may be seen */
} rp_shells;

static inline bool rp_shells_is_clear(const rp_shells *shells, uint32_t material)
{
    return shells->is_clear && material < RP_MESH_INSIDE && shells->is_clear[material];
}

/* Starts from a welded mesh in shells->mesh. Caps its holes, turns outwards what is inside out and is no
 * cavity, and moves the sheets away. */
bool rp_shells_close(rp_shells *shells, rp_error *err);
/* Leaves in shells->mesh only the surface of what the shells enclose; `twins` and `first_cap` go stale.
 * Faces that are no part of it but may be seen join the sheets. */
bool rp_shells_unite(rp_shells *shells, rp_error *err);

/* Around the points from `first_new` on, joins those that are closer than `least` and removes triangles that
 * are flat as a line. The mesh stays closed, and parts that only touch come apart. */
bool rp_slivers_remove(rp_mesh *mesh, size_t first_new, double least, rp_error *err);

#endif
