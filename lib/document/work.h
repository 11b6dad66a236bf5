/* work.h - what of a designer's work would be lost if one level took the place of another.
 * A designer's events are those, in play or set aside, that are not the generator's to replace. */
#ifndef RP_DOCUMENT_WORK_H
#define RP_DOCUMENT_WORK_H

#include "level/level.h"

#include <stdint.h>

#define RP_NO_WORK 1 /* the hash of no events */

/* How one level's events fare in another. An event is found there by its id, or by all the rest of it. */
typedef struct rp_work_tally {
    size_t generated_found, generated_missing;
    size_t designed_found, designed_missing;
    size_t changed;      /* of the designer's: those that are missing, or found in another state */
    char first[128];     /* of those, for a message */
    uint32_t found_work; /* as rp_work_hash, of those that are found */
} rp_work_tally;

bool rp_work_tally_in(rp_work_tally *tally, const rp_level *level, const rp_level *other, rp_error *err);
/* A hash of the designer's events, never 0. A new speed or tempo leaves it as it is. */
uint32_t rp_work_hash(const rp_level *level);

#endif
