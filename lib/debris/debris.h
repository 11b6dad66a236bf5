/* debris.h - the flight, collisions and rest of rigid pieces. Only this module needs ODE.
 *
 * Lengths are in the caller's units, `units_per_metre` to the metre: so speeds are in units a second and
 * inertia is in kilograms times units squared. Pieces collide as the convex hulls of their points. Two
 * that overlap when they start are not thrown apart; they just sink no further into each other. */
#ifndef RP_DEBRIS_DEBRIS_H
#define RP_DEBRIS_DEBRIS_H

#include "model/mesh.h"
#include "model/solid.h"
#include "model/trajectory.h"

#define RP_DEBRIS_STEP_HZ 120 /* the one internal rate; frames at any rate sample the same motion */
#define RP_DEBRIS_MAX_PIECES 20000
#define RP_DEBRIS_MAX_DURATION_S 60
#define RP_DEBRIS_MAX_POSES 20000000 /* pieces times frames */
#define RP_DEBRIS_MAX_PAIRS 1000000  /* of pieces that are close at one time */
#define RP_DEBRIS_MAX_START_S 86400

enum { RP_LOCK_X = 1, RP_LOCK_Y = 2, RP_LOCK_Z = 4 };

typedef struct rp_debris_piece {
    /* The shape, in the piece's own axes, whose origin is its centre of mass. */
    const rp_vec3 *points; /* borrowed: a mesh's points, or the corners of boxes; one or more */
    size_t point_count;
    double mass_kg;
    rp_mat3 inertia; /* about the origin, in the piece's own axes */

    double start_s;    /* it does not exist before */
    rp_transform pose; /* at the start; a zeroed rotation is the identity */
    rp_vec3 velocity;
    rp_vec3 spin_rad_s;                     /* about the world's axes */
    double linear_damping, angular_damping; /* per second: left alone, speed falls as exp(-damping * t) */
    unsigned lock_move, lock_turn;          /* RP_LOCK_ bits, on the world's axes */
} rp_debris_piece;

/* The caller keeps these in range, as rp-fracture's options and a level's members are. */
typedef struct rp_debris_config {
    double units_per_metre;
    rp_up up;
    double gravity_m_s2; /* downwards */
    double ground;       /* its height; -INFINITY for none */
    double friction;     /* Coulomb's coefficient */
    double bounce;       /* the share of its speed with which a piece leaves the ground, from 0 to 1 */
    bool collide;        /* with each other */
    double fps;          /* at most RP_DEBRIS_STEP_HZ */
    double duration_s;   /* how long each piece is followed from its start, unless it has come to rest */
} rp_debris_config;

/* A level's: 100 units a metre, Z up, the Earth's gravity, ground at 0, 60 frames a second, 5 seconds. */
rp_debris_config rp_debris_defaults(void);

/* Fills tracks[i] with the poses of pieces[i]; frame 0 is its starting pose. The same input gives the same
 * tracks. The caller clears each track; on failure all are zeroed. Calls from several threads take turns.
 * While it runs, ODE's handlers for memory and messages are its own. */
bool rp_debris_simulate(rp_trajectory *tracks, const rp_debris_piece *pieces, size_t count,
                        const rp_debris_config *config, rp_error *err);

/* Shards thrown apart from a point. */
typedef struct rp_burst {
    rp_vec3 centre;
    double speed_m_s; /* of the shards near the centre; those far from it are slower */
    uint64_t seed;    /* for the scatter of their speeds and spins */
} rp_burst;

/* As rp_debris_simulate, from time 0. The shards' masses are in kilograms, and tracks carry their centres. */
bool rp_burst_simulate(rp_trajectory *tracks, const rp_lumps *shards, const rp_burst *burst,
                       const rp_debris_config *config, rp_error *err);

#endif
