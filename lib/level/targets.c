#include "level/targets.h"

bool rp_targets_of(rp_index *targets, const rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        const char *id = rp_event_strikes(level, event) ? rp_event_traits(level, event).target : NULL;
        if (id && !rp_index_put(targets, id, 0, err))
            return false;
    }
    return true;
}

bool rp_targets_missing(rp_index *targets, const rp_level *level, rp_error *err)
{
    if (!rp_targets_of(targets, level, err))
        return false;
    for (size_t i = 0; i < level->events.count; i++)
        if (level->events.items[i].id)
            rp_index_remove(targets, level->events.items[i].id);
    return true;
}

bool rp_targets_hold(const rp_index *targets, const rp_event *event)
{
    return targets && event->kind == RP_KIND_BOSS && event->id && rp_index_has(targets, event->id);
}
