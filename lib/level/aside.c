#include "level/aside.h"

static bool follow_time(const rp_level *level, rp_anchor anchor, rp_point *point, rp_error *err)
{
    return rp_level_locate(level, RP_ANCHOR_TIME, point->time_s, point, err) &&
           rp_level_locate(level, anchor, rp_point_get(*point, anchor), point, err);
}

/* No tool re-times them, so of their coordinates only the time can be trusted. */
static bool bring_up_to_date(const rp_level *level, rp_event *event, rp_error *err)
{
    event->kind = rp_type_kind(level, event->type);
    if (!level->tempo.count)
        event->anchor = rp_type_anchor(level, event->type, RP_ANCHOR_TIME);
    return (follow_time(level, event->anchor, &event->at, err) &&
            (!event->has_end || follow_time(level, event->anchor, &event->end, err)) &&
            rp_event_default_end(level, event, err)) ||
           rp_fail_in(err, "%s, event %s", RP_ASIDE_MEMBER, event->id);
}

bool rp_aside_load(rp_events *events, const rp_level *level, rp_error *err)
{
    size_t first = events->count;
    bool ok = rp_events_add_copies(events, &level->aside, err);
    for (size_t i = first; ok && i < events->count; i++) {
        events->items[i].source_index = i - first;
        events->items[i].disagrees = false;
        ok = bring_up_to_date(level, &events->items[i], err);
    }
    return ok;
}

bool rp_aside_store(const rp_events *events, rp_level *level, rp_error *err)
{
    rp_events copies = {0};
    if (!rp_events_add_copies(&copies, events, err) ||
        (copies.count && !rp_level_set_member(level, RP_ASIDE_MEMBER, rp_value_new(RP_VALUE_LIST), err))) {
        rp_events_clear(&copies);
        return false;
    }
    if (!copies.count)
        rp_level_remove_member(level, RP_ASIDE_MEMBER);
    rp_events_clear(&level->aside);
    level->aside = copies;
    return true;
}
