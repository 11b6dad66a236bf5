/* joint.h - find the frame at which each exact trail gives way to the next, and how sure that is. */
#ifndef RP_SYNC_JOINT_H
#define RP_SYNC_JOINT_H

#include "sync/alignment.h"
#include "sync/trail.h"

/* Takes the trails' maps, and gives the alignment excerpts that reach from one end of the recordings to the
 * other. A trail is dropped if a neighbour explains its music as well. Where the sound is the same on both
 * trails, a joint has no one place, and that span is added to the doubts. */
bool rp_joints_place(rp_alignment *alignment, rp_trails *trails, const rp_pair *pair, rp_error *err);

#endif
