/* bodies.h - the `bodies` member, as it is written. Strings are borrowed from the level. */
#ifndef RP_LEVEL_BODIES_H
#define RP_LEVEL_BODIES_H

#include "base/fields.h"

typedef struct rp_level rp_level;

#define RP_MAX_BODIES 1000
#define RP_MAX_PARTS 1000 /* of one body */
#define RP_MAX_BODY_UNITS 1e9
#define RP_USUAL_HP 100
#define RP_MAX_HP 1e12
#define RP_MIN_MASS_KG 1e-6
#define RP_MAX_MASS_KG 1e9

/* How a part flies once it has broken off. */
typedef struct rp_motion {
    bool simulate;
    double linear_damping, angular_damping; /* per second */
    unsigned lock_move, lock_turn;          /* bits 0, 1 and 2 are the level's X, Y and Z */
} rp_motion;

/* A model file, and how to read its coordinates. */
typedef struct rp_shape_file {
    const char *path; /* NULL if there is none */
    double scale;     /* metres in one of its units */
    int has_z_up;
} rp_shape_file;

typedef struct rp_part_form {
    const char *name, *parent; /* no parent is NULL */
    double hp;
    double mass_kg;       /* NAN if it is not given */
    double break_impulse; /* INFINITY if it is not given */
    bool vital, says_vital, has_size;
    double size[3], at[3];
    rp_shape_file mesh;
    rp_motion motion;
} rp_part_form;

typedef struct rp_body_form {
    const char *name;
    rp_shape_file model;
    double mass_kg;     /* of the whole; NAN if it is not given */
    rp_part_form usual; /* what a part has unless it says otherwise */
    struct {
        rp_part_form *items; /* how they hang together is for lib/fight to check */
        size_t count, capacity;
    } parts;
} rp_body_form;

/* NULL if the level has none of that name. */
const rp_body_form *rp_body_form_find(const rp_level *level, const char *name);
/* Whether it has; if not, the message lists those that it has. */
bool rp_body_require(const rp_level *level, const char *name, const rp_where *place, rp_error *err);

/* Fails with `PLACE is "name", expected one of the WHAT: a, b`. `known` points to a list of structs that open
 * with their name, such as the level's bodies or an rp_index. */
#define rp_fail_name(err, place, name, what, known) \
    (rp_name_error(err, place, name, what, (known)->items, (known)->count, sizeof *(known)->items), false)
void rp_name_error(rp_error *err, const rp_where *place, const char *name, const char *what,
                   const void *known, size_t count, size_t item_size);

#endif
