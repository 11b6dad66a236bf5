/* world.h - what the three parts of the debris simulation share: debris.c keeps time and records,
 * contacts.c finds contacts, and dynamics.c has ODE solve them. */
#ifndef RP_DEBRIS_WORLD_H
#define RP_DEBRIS_WORLD_H

#include "debris/convex.h"
#include "debris/debris.h"

#define RP_DEBRIS_STEP_S (1.0 / RP_DEBRIS_STEP_HZ)

enum { RP_CONTACTS_PER_PAIR = 4 };

/* A point of a piece that met the ground in the last step. */
typedef struct rp_landing {
    size_t point;
    double speed;
} rp_landing;

typedef struct rp_rigid {
    const rp_debris_piece *piece;
    enum { RP_RIGID_WAITING, RP_RIGID_MOVING, RP_RIGID_RESTING, RP_RIGID_FIXED, RP_RIGID_GONE } state;
    rp_transform pose;
    rp_vec3 velocity, spin;
    double radius;
    rp_convex hull, placed_hull; /* in its own axes, and in the world's */
    /* Of a piece with many points, only those on its underside are tried against the ground. */
    uint32_t *low_points;
    size_t low_count;
    rp_vec3 low_up; /* the way up, in its own axes, when they were listed */
    bool touches;   /* in this step */
    rp_landing landings[RP_CONTACTS_PER_PAIR];
    size_t landing_count;
    long first_step, still_steps;
    rp_transform still_pose; /* where it was that many steps ago */
} rp_rigid;

/* Body a must leave body b, at this point and along the normal, at least as fast as least_speed. That is
 * negative while there is a gap, so a piece of any speed stops at a surface rather than pass through it. */
typedef struct rp_contact {
    uint32_t a, b; /* b may be RP_MESH_NONE, the ground; a body that is not moving stays put */
    rp_vec3 at, normal;
    double least_speed;
} rp_contact;

typedef struct rp_rigid_pairs {
    struct rp_rigid_pair *items;
    size_t count, capacity;
} rp_rigid_pairs;

typedef struct rp_world {
    const rp_debris_config *config;
    rp_rigid *bodies;
    size_t count;
    struct {
        rp_contact *items;
        size_t count, capacity;
    } contacts;

    /* What contacts.c keeps from step to step. */
    rp_rigid_pairs pairs, earlier_pairs;
    struct {
        struct rp_ground_point *items;
        size_t count, capacity;
    } near_ground;
} rp_world;

/* Lists the contacts of the coming step, and wakes the resting bodies that it disturbs. */
bool rp_world_find_contacts(rp_world *world, rp_error *err);
/* How far a body's lowest point is above the ground, if it is near; else a positive number. */
double rp_world_clearance(const rp_world *world, rp_rigid *body);
/* Whether there is a ground, and the body is free to move towards it. */
bool rp_world_ground_stops(const rp_world *world, const rp_rigid *body);

typedef struct rp_solver rp_solver;

/* Waits until no other solver is open. NULL means failure. */
rp_solver *rp_solver_open(const rp_world *world, rp_error *err);
/* Sets the moving bodies' velocities and spins for the coming step. */
bool rp_solver_step(rp_solver *solver, rp_world *world, rp_error *err);
void rp_solver_close(rp_solver *solver);

#endif
