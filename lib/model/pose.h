/* pose.h - where a clip puts a model's nodes, and the points that follow them. */
#ifndef RP_MODEL_POSE_H
#define RP_MODEL_POSE_H

#include "model/model.h"

/* Fills in, for each node, the map from where the scene shows it to where the clip has it, in the model's
 * axes. Outside its keys a channel holds the nearest. With no clip nothing moves. Morph weights are left
 * alone. */
bool rp_model_pose(rp_affine *moves, const rp_model *model, const rp_animation *clip, double time_s,
                   rp_error *err);
/* The blend of its bones' maps. */
rp_affine rp_skin_map(const rp_skin *skin, const rp_affine *moves);

static inline rp_skin rp_skin_rigid(uint32_t node)
{
    return (rp_skin){{node}, {1}};
}

/* Gives a bone more weight, and keeps the strongest. Start zeroed, and end with rp_skin_normalise. */
void rp_skin_add(rp_skin *skin, uint32_t bone, double weight);
/* False if it has no weight at all. */
bool rp_skin_normalise(rp_skin *skin);

#endif
