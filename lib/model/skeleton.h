/* skeleton.h - which limbs a skinned model has, from the shape of its skeleton and the skin that each bone
 * moves. */
#ifndef RP_MODEL_SKELETON_H
#define RP_MODEL_SKELETON_H

#include "model/model.h"

/* A limb, or the trunk, which is the first. Those that hang from one follow it, up to `end`. */
typedef struct rp_segment {
    uint32_t bone;     /* the node at whose joint it starts */
    uint32_t namesake; /* that, or the next if it moves more of the same limb, as a hand after a wrist */
    uint32_t parent;   /* or RP_MESH_NONE */
    uint32_t end;
    bool is_on_neck; /* it is the second and last piece of a branch that has no twin */
} rp_segment;

/* What a node is to the limbs. */
typedef struct rp_node_role {
    uint32_t segment; /* the one that gets the skin which the node moves */
    uint32_t target;  /* the one that its name stands for: a neck's skin is the trunk's, but it takes the head
                         off */
    bool is_flesh;    /* it moves or holds a share of the body's surface, unlike a socket or a sword */
} rp_node_role;

typedef struct rp_skeleton {
    rp_segment *segments;
    size_t count;
    rp_node_role *roles; /* for each node */
    rp_vec3 left; /* roughly towards the character's left, if the names of its bones tell; otherwise 0 */
} rp_skeleton;

/* The model is skinned. Clear *out afterwards, even on failure. */
bool rp_skeleton_find(rp_skeleton *out, const rp_model *model, rp_error *err);
void rp_skeleton_clear(rp_skeleton *skeleton);

#endif
