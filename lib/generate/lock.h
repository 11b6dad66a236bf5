/* lock.h - ranges that the generator leaves as they are. */
#ifndef RP_GENERATE_LOCK_H
#define RP_GENERATE_LOCK_H

#include "level/level.h"

typedef struct rp_range {
    double from_s, to_s; /* without to_s itself */
} rp_range;

/* Starts zeroed; free `items`. */
typedef struct rp_ranges {
    rp_range *items;
    size_t count, capacity;
} rp_ranges;

/* Puts them in order, and joins those that touch. */
void rp_ranges_join(rp_ranges *ranges);
/* Of joined ranges, the first that ends after `time_s`, or NULL. */
const rp_range *rp_ranges_next(const rp_ranges *ranges, double time_s);
bool rp_ranges_hold(const rp_ranges *ranges, double time_s);

/* Appends the level's locked ranges, and joins all. */
bool rp_lock_list(rp_ranges *ranges, const rp_level *level, rp_error *err);
/* An infinite bound is the start or the end of the song. Both leave the level settled. */
bool rp_lock_add(rp_level *level, rp_range range, rp_error *err);
bool rp_lock_remove(rp_level *level, rp_range range, rp_error *err);

#endif
