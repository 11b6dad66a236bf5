/* canonical.h - a level as just what its designer chose, keyed so that edits can be compared.
 * Derived coordinates are gone, so a new speed changes no event. Lists of things with an identity are
 * objects: events aside by id, speed changes by place. An event's anchor and coordinates are one value. */
#ifndef RP_MERGE_CANONICAL_H
#define RP_MERGE_CANONICAL_H

#include "level/level.h"

/* The key of an event's place. No member of a document has it, because a hand would not type it. */
#define RP_CANONICAL_PLACE "\x01place"

/* A level's is without its events. An event that is NULL gives NULL. Free *form after a failure too. */
bool rp_canonical_of_level(rp_value **form, const rp_level *level, rp_error *err);
bool rp_canonical_of_event(rp_value **form, const rp_event *event, rp_error *err);
/* These take `form`. */
bool rp_canonical_to_level(rp_level *level, rp_value *form, rp_error *err);
bool rp_canonical_to_event(rp_event *event, rp_value *form, const rp_where *place, const rp_level *level,
                           rp_error *err);

#endif
