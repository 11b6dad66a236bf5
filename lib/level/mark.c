#include "level/mark.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct mark {
    char text[9];
} mark;

static uint64_t hash_number(uint64_t hash, double value)
{
    return rp_hash_integer(hash, (uint64_t)llround(fmod(value, 1e12) * 1e6));
}

uint64_t rp_mark_hash_value(uint64_t hash, const rp_value *value)
{
    uint64_t sum = 0;
    RP_EACH_MEMBER (member, value)
        if (strcmp(member->key, RP_MARK_KEY) != 0)
            sum += rp_mark_hash_value(rp_hash_string(0, member->key), member);
    for (size_t i = 0; i < rp_list_count(value); i++)
        sum += rp_mark_hash_value(i, rp_list_at(value, i));
    if (rp_value_is(value, RP_VALUE_TEXT))
        return rp_hash_string(hash, rp_value_text(value));
    if (rp_value_is_number(value))
        return hash_number(hash, rp_value_number(value));
    return rp_hash_integer(hash, sum + rp_value_is(value, RP_VALUE_TRUE));
}

uint64_t rp_event_hash(const rp_event *event)
{
    uint64_t hash =
        hash_number(rp_hash_string(event->anchor, event->type), rp_point_get(event->at, event->anchor));
    if (event->has_end)
        hash = hash_number(hash, rp_point_get(event->end, event->anchor));
    return rp_mark_hash_value(rp_mark_hash_value(hash, event->members), event->end_members);
}

static mark mark_of(const rp_event *event)
{
    mark result;
    snprintf(result.text, sizeof result.text, "%08x", (unsigned)(rp_event_hash(event) >> 32));
    return result;
}

bool rp_event_mark(rp_event *event, rp_error *err)
{
    return rp_event_set_member(event, RP_MARK_KEY, rp_value_of_text(mark_of(event).text), err);
}

bool rp_event_is_generated(const rp_event *event)
{
    const rp_value *found = rp_object_get(event->members, RP_MARK_KEY);
    return rp_value_is(found, RP_VALUE_TRUE) || (rp_value_is(found, RP_VALUE_TEXT) && !event->disagrees &&
                                                 strcmp(rp_value_text(found), mark_of(event).text) == 0);
}

bool rp_events_lift_marks(rp_events *events, rp_error *err)
{
    for (size_t i = 0; i < events->count; i++) {
        rp_event *event = &events->items[i];
        if (rp_event_is_generated(event) &&
            !rp_event_set_member(event, RP_MARK_KEY, rp_value_of_bool(true), err))
            return false;
    }
    return true;
}

bool rp_events_renew_marks(rp_events *events, rp_error *err)
{
    for (size_t i = 0; i < events->count; i++) {
        rp_event *event = &events->items[i];
        if (rp_value_is(rp_object_get(event->members, RP_MARK_KEY), RP_VALUE_TRUE) &&
            !rp_event_mark(event, err))
            return false;
    }
    return true;
}

bool rp_event_is_lock(const rp_event *event)
{
    return event->kind == RP_KIND_CUE && event->has_end &&
           rp_value_is(rp_object_get(event->members, "lock"), RP_VALUE_TRUE);
}
