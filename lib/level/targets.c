#include "level/targets.h"

const char *rp_kind_boss_key(rp_kind kind)
{
    return rp_kind_has(kind, RP_MEMBER_TARGET) ? "target" : rp_kind_has(kind, RP_MEMBER_BY) ? "by" : NULL;
}

const char *rp_event_boss(const rp_level *level, const rp_event *event)
{
    const char *key = rp_kind_boss_key(event->kind);
    return key ? rp_value_text(rp_event_member(level, event, key)) : NULL;
}

bool rp_targets_of(rp_index *targets, const rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        const char *id = rp_event_boss(level, event);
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

bool rp_event_is_in_fight(const rp_event *event)
{
    return event->kind == RP_KIND_BOSS || rp_field(event->members, "target") ||
           rp_field(event->members, "by");
}

void rp_event_leave_fight(rp_event *event)
{
    static const char *const keys[] = {"target",    "by",     "part",   "point", "ray",
                                       "direction", "weapon", "damage", "mass",  NULL};
    if (rp_event_is_in_fight(event))
        rp_object_remove_all(event->members, keys);
}
