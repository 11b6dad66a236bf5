/* ids.h - names for events. */
#ifndef RP_LEVEL_IDS_H
#define RP_LEVEL_IDS_H

#include "base/index.h"
#include "level/event.h"

/* Gives an id to each event that has none. An id is a hash of the event, so the same edit always makes the
 * same one, while different edits on two branches are unlikely to. */
bool rp_events_give_ids(rp_events *events, rp_error *err);
/* Takes the id from each event that repeats one from earlier in the document. */
bool rp_events_forget_repeated_ids(rp_events *events, rp_error *err);
/* Leads from each id to the position of the event that has it first in the document. On failure the index is
 * empty. */
bool rp_events_index(rp_index *index, const rp_events *events, rp_error *err);
/* NULL if the index has no such id. */
rp_event *rp_events_lookup(const rp_events *events, const rp_index *index, const char *id);

#endif
