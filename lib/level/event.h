/* event.h - something at a moment of the level. */
#ifndef RP_LEVEL_EVENT_H
#define RP_LEVEL_EVENT_H

#include "base/json.h"
#include "level/point.h"
#include "runtime/kinds.h"

#define RP_MAX_EVENTS 1000000

typedef struct rp_event {
    char *id;     /* owned; NULL until rp_level_settle makes one */
    char *type;   /* owned */
    rp_kind kind; /* derived from `type` */
    rp_anchor anchor;
    bool anchor_is_implied; /* the document stated none */
    rp_point at, end;       /* always true to the anchor, whatever the document said */
    bool has_end;
    json_t *members;     /* owned: all the rest, such as color, allow, props and unknown ones; or NULL */
    json_t *end_members; /* owned: unknown members of `end`, or NULL */

    /* The document's derived coordinates, when they differ from ours. They are written back as they came,
     * until the event is moved or the level re-timed. */
    bool disagrees;
    rp_point stated, stated_end;
    size_t source_index; /* where it stood in the `events` that were read */
} rp_event;

typedef struct rp_events {
    rp_event *items;
    size_t count, capacity;
} rp_events;

/* Takes `value`, even on failure. */
bool rp_event_set_member(rp_event *event, const char *key, json_t *value, rp_error *err);
bool rp_event_set_color(rp_event *event, rp_color color, rp_error *err);
/* The end's time, or the event's own if it has none. */
double rp_event_end_time_s(const rp_event *event);
/* On failure the copy is zeroed. */
bool rp_event_copy(rp_event *copy, const rp_event *event, rp_error *err);
void rp_event_clear(rp_event *event);

/* Moves *event to the end of the list and zeroes it; on failure, clears it. */
bool rp_events_add(rp_events *events, rp_event *event, rp_error *err);
/* Clears those for which `is_unwanted` holds and closes up. Returns how many went. */
size_t rp_events_remove_if(rp_events *events, bool (*is_unwanted)(const rp_event *, void *context),
                           void *context);
/* By time, then id. */
void rp_events_sort(rp_events *events);
/* In a sorted list, the index of the first at or after `time_s`. */
size_t rp_events_first_from(const rp_events *events, double time_s);
/* By a linear search; NULL if there is none. */
rp_event *rp_events_find(const rp_events *events, const char *id);
void rp_events_clear(rp_events *events);

#endif
