/* work.h - what of a designer's work would be lost if one level took the place of another.
 * A designer's events are those, in play or set aside, that are not the generator's to replace. */
#ifndef RP_DOCUMENT_WORK_H
#define RP_DOCUMENT_WORK_H

#include "level/level.h"

#include <stdint.h>

typedef struct rp_work_loss {
    size_t designed;     /* the old level's */
    size_t changed;      /* of those, how many the new level lacks or has in another state */
    size_t missing;      /* of those, how many it lacks altogether */
    size_t new_designed; /* the new level's */
    char first[128];     /* the first that is changed, for a message */
    bool loses_draft;    /* generated events, types or bodies go, and nothing generated takes their place */
    bool shares_events;  /* of any kind */
    bool has_same_song;
} rp_work_loss;

bool rp_work_compare(rp_work_loss *loss, const rp_level *old, const rp_level *level, rp_error *err);
/* A hash of the designer's events, never 0. A new speed or tempo leaves it as it is. */
bool rp_work_hash(uint32_t *hash, const rp_level *level, rp_error *err);

#endif
