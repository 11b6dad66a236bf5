/* event.h - something at a moment of the level. */
#ifndef RP_LEVEL_EVENT_H
#define RP_LEVEL_EVENT_H

#include "base/fields.h"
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
    /* Owned, or NULL: the rest of what it states, known or not, in order. rp_event_traits gives the known. */
    rp_value *members;
    rp_value *end_members; /* owned: unknown members of `end`, or NULL */

    /* The document's derived coordinates, when they differ from ours. They are written back as they came,
     * until the event is moved or the level re-timed. */
    bool disagrees;
    rp_point stated, stated_end;
    size_t source_index; /* where it stood in the `events` that were read */
    size_t line;         /* and on which line; 0 for a new one */
} rp_event;

/* Its place in the document that was read, for a message. */
#define RP_EVENT_PLACE(event) \
    (&(const rp_where){RP_IN_KEY(NULL, "events"), NULL, (event)->source_index, (event)->line})

typedef struct rp_events {
    rp_event *items;
    size_t count, capacity;
} rp_events;

/* Takes `value`, even on failure. If it came from a user, call rp_event_form_check after the last. */
bool rp_event_set_member(rp_event *event, const char *key, rp_value *value, rp_error *err);
bool rp_event_set_color(rp_event *event, rp_color color, rp_error *err);
/* The end's time, or the event's own if it has none. */
double rp_event_end_time_s(const rp_event *event);
/* On failure the copy is zeroed. */
bool rp_event_copy(rp_event *copy, const rp_event *event, rp_error *err);
/* Whether they say the same, but for the order of members and for coordinates that are derived. */
bool rp_event_equal(const rp_event *a, const rp_event *b);
void rp_event_clear(rp_event *event);

/* Moves *event to the end of the list and zeroes it; on failure, clears it. */
bool rp_events_add(rp_events *events, rp_event *event, rp_error *err);
bool rp_events_add_copies(rp_events *events, const rp_events *others, rp_error *err);
/* Clears those for which `is_unwanted` holds and closes up. Returns how many went. */
size_t rp_events_remove_if(rp_events *events, bool (*is_unwanted)(const rp_event *, void *context),
                           void *context);
/* By time, then id. */
void rp_events_sort(rp_events *events);
/* In a sorted list, the index of the first at or after `time_s`. */
size_t rp_events_first_from(const rp_events *events, double time_s);
/* In a sorted list, the index after the last enemy in the pit of the event at `index`, or else after that. */
size_t rp_events_chain_end(const rp_events *events, size_t index);
/* By a linear search; NULL if there is none. */
rp_event *rp_events_find(const rp_events *events, const char *id);
void rp_events_clear(rp_events *events);

#endif
