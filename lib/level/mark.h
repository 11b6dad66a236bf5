/* mark.h - which events are the generator's to replace, and which ranges the designer has locked.
 * A generated event holds a hash of itself in `auto`, so any later change to it shows. The hash covers the
 * anchor's coordinate alone: a new speed or tempo is no change. */
#ifndef RP_LEVEL_MARK_H
#define RP_LEVEL_MARK_H

#include "level/event.h"

#include <stdint.h>

#define RP_MARK_KEY "auto"

/* Neither the order of members nor the spelling of numbers counts, since other tools may change those. */
uint64_t rp_mark_hash_value(uint64_t hash, const rp_value *value);
/* Of all that the mark covers: neither the id nor the mark itself. */
uint64_t rp_event_hash(const rp_event *event);
/* Marks the event, as it now is, as generated. */
bool rp_event_mark(rp_event *event, rp_error *err);
/* Whether it is marked, and unchanged since. */
bool rp_event_is_generated(const rp_event *event);

/* Put these around a re-timing that moves anchors, which is no change by the designer. */
bool rp_events_lift_marks(rp_events *events, rp_error *err);
bool rp_events_renew_marks(rp_events *events, rp_error *err);

/* A lock is a cue with `"lock": true` and an end. It is an event so that it follows the music as one. */
bool rp_event_is_lock(const rp_event *event);

#endif
