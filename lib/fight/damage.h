/* damage.h - a body in a fight: what a hit takes from it, and how a part leaves it. */
#ifndef RP_FIGHT_DAMAGE_H
#define RP_FIGHT_DAMAGE_H

#include "fight/body.h"

typedef struct rp_part_state {
    double hp;
    size_t left_with; /* the top part of the fragment in which it broke off; RP_NO_PART while it stands */
} rp_part_state;

typedef struct rp_fighter {
    const char *name;     /* borrowed */
    const rp_body *body;  /* borrowed */
    rp_part_state *parts; /* owned */
    size_t standing;      /* how many of them */
    bool is_over;         /* it has lost a vital part */
    /* The caller keeps these up to date. */
    rp_transform pose;
    rp_vec3 velocity; /* in units a second */
} rp_fighter;

/* Where a hit lands and which way it goes, in the body's own axes. */
typedef struct rp_spot {
    size_t part;
    rp_vec3 point, direction; /* the direction is of unit length */
} rp_spot;

/* A part that has broken off, with all that hung from it, at that moment. */
typedef struct rp_fragment {
    size_t top;
    rp_mass mass;      /* in the body's own axes */
    rp_transform pose; /* of its centre of mass */
    rp_vec3 velocity, spin_rad_s;
} rp_fragment;

/* What one hit did, in the world's axes. */
typedef struct rp_blow {
    size_t part;
    rp_vec3 point, direction;
    rp_weapon weapon;
    double hp; /* left to the part; it may be under 0 */
    bool breaks, by_impulse, ends;
    rp_fragment fragment; /* if it breaks */
} rp_blow;

/* Makes the fighter whole, with this body, and leaves its name, pose and velocity. On failure it is as it
 * was. */
bool rp_fighter_equip(rp_fighter *fighter, const rp_body *body, rp_error *err);
void rp_fighter_clear(rp_fighter *fighter);
bool rp_fighter_has(const rp_fighter *fighter, size_t part);
/* The spot's part must stand. */
rp_blow rp_fighter_take_hit(rp_fighter *fighter, rp_spot spot, const rp_weapon *weapon,
                            double units_per_metre);
/* Takes off a standing part with no impulse, as what is left of a wreck falls. */
rp_fragment rp_fighter_drop(rp_fighter *fighter, size_t part);

/* A turn about Z, anticlockwise from above. */
rp_quat rp_quat_from_heading(double heading_degrees);
/* In the world's axes. */
rp_mat3 rp_fragment_inertia(const rp_fragment *fragment);

#endif
