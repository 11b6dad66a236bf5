/* route.h - the likeliest way to make a sound out of given trails through a fingerprint. */
#ifndef RP_SYNC_ROUTE_H
#define RP_SYNC_ROUTE_H

#include "sync/trail.h"

#define RP_STEP_FRAMES 8
#define RP_STEP_S (RP_STEP_FRAMES * RP_FRAME_S) /* of the sound */

typedef struct rp_step_gain {
    float found, usual; /* the sums of rp_match_gain, and what the usual likeness would give */
} rp_step_gain;

/* A trail, and how well it explains the steps in and around it. */
typedef struct rp_candidate {
    rp_trail trail;
    long first_step, end_step;
    rp_step_gain *gains;
} rp_candidate;

typedef struct rp_leg {
    size_t candidate;
    long first_step, end_step;
} rp_leg;

/* Starts zeroed but for the pair, which is borrowed. */
typedef struct rp_route {
    const rp_pair *pair;
    struct {
        rp_candidate *items;
        size_t count, capacity;
    } candidates;
    struct {
        rp_leg *items; /* in the sound's order; between them lies what is new */
        size_t count, capacity;
    } legs;
} rp_route;

long rp_route_steps(const rp_route *route);
/* Takes the trail's map, even on failure. */
bool rp_route_add(rp_route *route, rp_trail *trail, rp_error *err);
/* Sets the legs. */
bool rp_route_choose(rp_route *route, rp_error *err);
const rp_time_map *rp_leg_map(const rp_route *route, const rp_leg *leg);
rp_frames rp_leg_frames(const rp_route *route, const rp_leg *leg);
void rp_route_clear(rp_route *route);

#endif
