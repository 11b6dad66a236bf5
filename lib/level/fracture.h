/* fracture.h - what tools read of the `fracture` member, which rp-fracture bakes. */
#ifndef RP_LEVEL_FRACTURE_H
#define RP_LEVEL_FRACTURE_H

#include <stdbool.h>
#include <stddef.h>

#define RP_FRACTURE_MEMBER "fracture"
#define RP_FRACTURE_MIN_FPS 30
#define RP_FRACTURE_MAX_FPS 60

typedef struct rp_baked_break {
    double time_s; /* NAN if it does not say */
} rp_baked_break;

typedef struct rp_baked_flight {
    bool rests;
    struct {
        double (*items)[7]; /* the pivot's x, y and z, then a quaternion's x, y, z and w */
        size_t count, capacity;
    } frames;
} rp_baked_flight;

typedef struct rp_baked_fight {
    const char *digest; /* "" if it does not say, and NULL if nothing was baked */
    double fps;         /* 0 if it does not say */
    struct {
        rp_baked_break *items;
        size_t count, capacity;
    } breaks;
    struct {
        rp_baked_flight *items;
        size_t count, capacity;
    } debris;
} rp_baked_fight;

#endif
