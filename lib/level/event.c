#include "level/event.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

bool rp_event_set_member(rp_event *event, const char *key, rp_value *value, rp_error *err)
{
    return rp_object_put(&event->members, key, value, err);
}

bool rp_event_set_color(rp_event *event, rp_color color, rp_error *err)
{
    return rp_event_set_member(event, "color", rp_value_of_text(rp_color_names[color]), err);
}

double rp_event_end_time_s(const rp_event *event)
{
    return event->has_end ? event->end.time_s : event->at.time_s;
}

bool rp_event_copy(rp_event *copy, const rp_event *event, rp_error *err)
{
    *copy = *event;
    copy->members = copy->end_members = NULL;
    copy->id = event->id ? rp_strdup(event->id, err) : NULL;
    copy->type = rp_strdup(event->type, err);
    if ((copy->id || !event->id) && copy->type && rp_value_copy(&copy->members, event->members, err) &&
        rp_value_copy(&copy->end_members, event->end_members, err))
        return true;
    rp_event_clear(copy);
    return false;
}

static bool say_the_same(const rp_event *event, rp_point a, rp_point b, rp_point stated_a, rp_point stated_b)
{
    return event->disagrees ? rp_point_equal(stated_a, stated_b)
                            : rp_point_get(a, event->anchor) == rp_point_get(b, event->anchor);
}

static bool have_same_members(const rp_value *a, const rp_value *b)
{
    return (!rp_object_count(a) && !rp_object_count(b)) || rp_value_equal(a, b);
}

bool rp_event_equal(const rp_event *a, const rp_event *b)
{
    return a->anchor == b->anchor && a->has_end == b->has_end && a->disagrees == b->disagrees &&
           say_the_same(a, a->at, b->at, a->stated, b->stated) &&
           (!a->has_end || (say_the_same(a, a->end, b->end, a->stated_end, b->stated_end) &&
                            have_same_members(a->end_members, b->end_members))) &&
           strcmp(a->id ? a->id : "", b->id ? b->id : "") == 0 && strcmp(a->type, b->type) == 0 &&
           have_same_members(a->members, b->members);
}

void rp_event_clear(rp_event *event)
{
    free(event->id);
    free(event->type);
    rp_value_free(event->members);
    rp_value_free(event->end_members);
    *event = (rp_event){0};
}

bool rp_events_add(rp_events *events, rp_event *event, rp_error *err)
{
    if (events->count >= RP_MAX_EVENTS) {
        rp_error_set(err, "there would be more than %d events, which is the limit", RP_MAX_EVENTS);
    } else if (RP_APPEND(events, *event, err)) {
        *event = (rp_event){0};
        return true;
    }
    rp_event_clear(event);
    return false;
}

bool rp_events_add_copies(rp_events *events, const rp_events *others, rp_error *err)
{
    for (size_t i = 0; i < others->count; i++) {
        rp_event copy;
        if (!rp_event_copy(&copy, &others->items[i], err) || !rp_events_add(events, &copy, err))
            return false;
    }
    return true;
}

size_t rp_events_remove_if(rp_events *events, bool (*is_unwanted)(const rp_event *, void *context),
                           void *context)
{
    size_t before = events->count, kept = 0;
    for (size_t i = 0; i < before; i++) {
        if (is_unwanted(&events->items[i], context))
            rp_event_clear(&events->items[i]);
        else
            events->items[kept++] = events->items[i];
    }
    events->count = kept;
    return before - kept;
}

static int compare_events(const void *first, const void *second)
{
    const rp_event *a = first, *b = second;
    int order = rp_compare(a->at.time_s, b->at.time_s);
    if (!order)
        order = rp_compare(a->at.beat, b->at.beat); /* a warp holds many beats */
    if (!order)
        order = strcmp(a->id ? a->id : "", b->id ? b->id : "");
    return order ? order : rp_compare((double)a->source_index, (double)b->source_index);
}

void rp_events_sort(rp_events *events)
{
    size_t ordered = 1;
    while (ordered < events->count &&
           compare_events(&events->items[ordered - 1], &events->items[ordered]) <= 0)
        ordered++;
    if (ordered < events->count)
        rp_sort(events->items, events->count, sizeof *events->items, compare_events);
}

size_t rp_events_first_from(const rp_events *events, double time_s)
{
    return rp_count_below(events->items, events->count, sizeof(rp_event), offsetof(rp_event, at.time_s),
                          time_s);
}

rp_event *rp_events_find(const rp_events *events, const char *id)
{
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i].id && strcmp(events->items[i].id, id) == 0)
            return &events->items[i];
    return NULL;
}

void rp_events_clear(rp_events *events)
{
    for (size_t i = 0; i < events->count; i++)
        rp_event_clear(&events->items[i]);
    free(events->items);
    *events = (rp_events){0};
}

size_t rp_events_chain_end(const rp_events *events, size_t index)
{
    const rp_event *pit = &events->items[index];
    size_t end = index + 1;
    for (size_t i = end; rp_kind_has_pit(pit->kind) && i < events->count; i++) {
        if (events->items[i].at.time_s >= rp_event_end_time_s(pit) || rp_kind_has_pit(events->items[i].kind))
            break;
        end = events->items[i].kind == RP_KIND_ENEMY ? i + 1 : end;
    }
    return end;
}
