/* runner.h - the runner's speed along the level: seconds to x and back. */
#ifndef RP_LEVEL_RUNNER_H
#define RP_LEVEL_RUNNER_H

#include "level/point.h"
#include "level/tempo.h"

#define RP_DEFAULT_SPEED 600
#define RP_MIN_SPEED 0.001
#define RP_MAX_SPEED 1e6
#define RP_MIN_FACTOR 0.001
#define RP_MAX_FACTOR 1000
#define RP_MAX_SPEED_CHANGES 100000

typedef struct rp_speed_change {
    rp_anchor anchor;
    rp_point at;       /* the anchor's coordinate is given; rp_runner_update derives the others */
    double factor;     /* of the runner's speed, from here on */
    rp_speed_leg leg;  /* derived: what it starts */
    rp_value *members; /* owned: unknown members, or NULL */
    bool disagrees;    /* as for an event */
    rp_point stated;
    size_t source_index; /* where it stood in the list that was read */
} rp_speed_change;

typedef struct rp_runner {
    double origin, speed; /* x at time 0; units a second */
    struct {
        rp_speed_change *items;
        size_t count, capacity;
    } changes;
    rp_value *members;
} rp_runner;

/* After any change to the runner or the map: checks ranges, then orders the changes and derives them. */
bool rp_runner_update(rp_runner *runner, const rp_tempo_map *tempo, rp_error *err);
bool rp_runner_copy(rp_runner *copy, const rp_runner *runner, rp_error *err);
void rp_runner_clear(rp_runner *runner);

/* Borrows the changes. */
rp_speed_map rp_runner_speeds(const rp_runner *runner);
double rp_runner_x(const rp_runner *runner, double time_s);
double rp_runner_time_s(const rp_runner *runner, double x);
double rp_runner_speed_at(const rp_runner *runner, double time_s);

#endif
