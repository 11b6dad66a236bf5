/* hit.h - `weapons`, and the members that say what a hit strikes and with what.
 * Events and the referee's lines share them. Strings are borrowed. */
#ifndef RP_LEVEL_HIT_H
#define RP_LEVEL_HIT_H

#include "level/bodies.h"
#include "level/event.h"

typedef struct rp_weapon {
    const char *name; /* NULL for the built-in one */
    double mass_kg, speed_m_s, damage;
    double contact_s;
    double bounce; /* the share of its speed with which the bullet comes back */
    double range_m;
} rp_weapon;

/* The level's weapon of that name, or with NULL the built-in one. `place` is where the name stood. */
bool rp_weapon_load(rp_weapon *weapon, const rp_level *level, const char *name, const rp_where *place,
                    rp_error *err);
/* Both in kg m/s. The impulse is the change in the bullet's momentum. */
double rp_weapon_momentum(const rp_weapon *weapon);
double rp_weapon_impulse(const rp_weapon *weapon);

typedef struct rp_hit_form {
    const char *target;
    const char *part; /* or NULL */
    bool has_point, has_ray;
    double point[3];     /* or the ray's origin */
    double direction[3]; /* not zero; along X unless it is given */
    rp_weapon weapon;
} rp_hit_form;

bool rp_hit_read(rp_hit_form *hit, const rp_value *object, const rp_where *in, const rp_level *level,
                 rp_error *err);
/* Whether it is a shot or a block that has a `target`. */
bool rp_event_strikes(const rp_level *level, const rp_event *event);
/* From the event's members and its type's defaults. */
bool rp_hit_of_event(rp_hit_form *hit, const rp_level *level, const rp_event *event, rp_error *err);
/* The form of those members alone: the weapon need not exist. */
bool rp_hit_check(const rp_level *level, const rp_event *event, const rp_where *place, rp_error *err);

/* As rp_field_numbers, for three that are not all 0. */
bool rp_field_direction(const rp_value *object, const rp_where *in, double direction[3], rp_error *err);
bool rp_expect_direction(const rp_value *found, const rp_where *place, double direction[3], rp_error *err);

#endif
