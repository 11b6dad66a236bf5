/* trajectory.h - a rigid body's motion, as poses at a steady rate. */
#ifndef RP_MODEL_TRAJECTORY_H
#define RP_MODEL_TRAJECTORY_H

#include <stddef.h>

#include "model/vector.h"

/* Frame k is at start_s + k / fps. After the last frame the body stays where it is. */
typedef struct rp_trajectory {
    rp_transform *poses; /* owned */
    size_t count, capacity;
    double start_s, fps;
    bool rests; /* it ends at rest, rather than because time ran out */
} rp_trajectory;

/* The pose between two others: a at 0, b at 1. */
rp_transform rp_transform_between(rp_transform a, rp_transform b, double t);
/* So long after the start, between frames or after the last. The track has one or more. */
rp_transform rp_trajectory_at(const rp_trajectory *track, double age_s);
/* Releases the poses and zeroes the track. */
void rp_trajectory_clear(rp_trajectory *track);
/* Clears each, and frees the array. Harmless on NULL. */
void rp_trajectories_free(rp_trajectory *tracks, size_t count);

#endif
