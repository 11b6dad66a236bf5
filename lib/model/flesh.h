/* flesh.h - a character's surface as one mesh, while limbs.c cuts it. */
#ifndef RP_MODEL_FLESH_H
#define RP_MODEL_FLESH_H

#include "model/limbs.h"

/* Starts zeroed. */
typedef struct rp_flesh {
    rp_mesh mesh;
    rp_skin *skin;      /* for each point */
    rp_origin *origins; /* likewise, if it has_morphs */
    size_t skin_capacity, origin_capacity;
    bool has_morphs;
} rp_flesh;

/* Some of its triangles. Starts zeroed. */
typedef struct rp_cutting {
    uint32_t *items;
    size_t count, capacity;
    double girth; /* about how long the cut was that took it off */
} rp_cutting;

/* Adds a node's mesh, and lists its triangles. */
bool rp_flesh_add(rp_flesh *flesh, rp_cutting *into, const rp_model *model, uint32_t node, rp_error *err);
/* Makes the listed triangles share the points that stay together in every pose. */
bool rp_flesh_weld(rp_flesh *flesh, const rp_cutting *cutting, const rp_model *model, rp_error *err);
/* Moves to `limb`, which is empty, what follows the nodes marked in `is_beyond` by more than half, and caps
 * both sides. If that is all or nothing, or the cut would be longer than `longest`, `limb` stays empty. */
bool rp_flesh_cut(rp_flesh *flesh, rp_cutting *body, rp_cutting *limb, const bool *is_beyond, double longest,
                  rp_error *err);
/* Caps the holes of a limb that a neighbour hides at a joint, as where each limb is a mesh of its own. */
bool rp_limb_cap_joints(rp_limbs *limbs, size_t limb, const rp_model *model, rp_error *err);
void rp_flesh_clear(rp_flesh *flesh);

#endif
