/* record.h - the JSON of hits and breaks, which a baked level and the referee's lines share.
 * Each result is a new value, or NULL for want of memory. */
#ifndef RP_FIGHT_RECORD_H
#define RP_FIGHT_RECORD_H

#include "fight/damage.h"

#define RP_FINE_DECIMALS 6 /* of directions, rotations and spins */

rp_value *rp_record_vector(rp_vec3 vector, int decimals);
/* The names of the parts that left with `top`. */
rp_value *rp_record_parts(const rp_fighter *fighter, size_t top);
rp_value *rp_record_hit(const rp_fighter *fighter, const rp_blow *blow);
rp_value *rp_record_break(const rp_fighter *fighter, const rp_blow *blow, double units_per_metre);

/* These take both values, either of which may be NULL. */
/* The members of `first`, then those of `second`. */
rp_value *rp_record_join(rp_value *first, rp_value *second);
rp_value *rp_record_append(rp_value *list, rp_value *item);

#endif
