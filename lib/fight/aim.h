/* aim.h - which standing part a hit meets, and where. Everything here is in the body's own axes. */
#ifndef RP_FIGHT_AIM_H
#define RP_FIGHT_AIM_H

#include "fight/damage.h"

#define RP_POINT_REACH_M 0.25 /* a point that is further from every part misses */

typedef enum rp_aiming { RP_AIM_HITS, RP_AIM_MISSES, RP_AIM_PART_GONE, RP_AIM_BODY_OVER } rp_aiming;

/* Why it did not hit, such as "the part has already broken off". */
const char *rp_aiming_reason(rp_aiming outcome);

typedef struct rp_sight {
    size_t part; /* RP_NO_PART lets the point or the ray find one */
    bool has_point, has_ray;
    rp_vec3 point, direction; /* for a ray, its origin; the direction is of unit length */
} rp_sight;

/* Looks up the hit's part or socket. Its coordinates are in the axes in which the body has `pose`.
 * `in` is the object that held the hit. */
bool rp_sight_of(rp_sight *sight, const rp_body *body, const rp_hit_form *hit, rp_transform pose,
                 const rp_where *in, rp_error *err);
/* With no part, point or ray, it hits the part that is nearest to the side from which the bullet comes. */
rp_aiming rp_fighter_aim(const rp_fighter *fighter, rp_sight sight, double units_per_metre, rp_spot *spot);
/* Finds the first part on origin + t * travel, for t from 0 to *reach, which becomes the t of the hit. */
bool rp_fighter_trace(const rp_fighter *fighter, rp_vec3 origin, rp_vec3 travel, double *reach,
                      rp_spot *spot);

#endif
