#include "place/place.h"

#include "base/memory.h"
#include "level/aside.h"
#include "level/mark.h"
#include "level/targets.h"
#include "place/auto_aim.h"

static bool names_one_of(const rp_value *target, const rp_index *bosses)
{
    return rp_value_text(target) && rp_index_has(bosses, rp_value_text(target));
}

static void forget_boss(rp_value *members, const char *key)
{
    rp_object_remove_all(members, (const char *const[]){key, "part", "point", "ray", NULL});
}

static bool disarm_events(const rp_level *level, rp_events *events, const rp_index *bosses, rp_error *err)
{
    for (size_t i = 0; i < events->count; i++) {
        rp_event *event = &events->items[i];
        const char *key = rp_kind_boss_key(event->kind);
        if (!key || !names_one_of(rp_event_member(level, event, key), bosses))
            continue;
        bool has_hash = rp_event_is_generated(event) &&
                        !rp_value_is(rp_object_get(event->members, RP_MARK_KEY), RP_VALUE_TRUE);
        rp_auto_aim_remove(event);
        forget_boss(event->members, key);
        if (has_hash && !rp_event_mark(event, err))
            return false;
    }
    return true;
}

static bool disarm_types(rp_level *level, const rp_index *bosses, rp_error *err)
{
    rp_value *types;
    if (!rp_value_copy(&types, rp_level_member(level, "types"), err))
        return false;
    RP_EACH_MEMBER (defaults, types) {
        const char *key = rp_kind_boss_key(rp_type_kind(level, defaults->key));
        key = key ? key : "target";
        if (names_one_of(rp_object_get(defaults, key), bosses))
            forget_boss(defaults, key);
    }
    return !types || rp_level_set_member(level, "types", types, err);
}

bool rp_place_disarm(rp_level *level, const rp_index *bosses, rp_error *err)
{
    rp_events aside = {0};
    bool ok = disarm_events(level, &level->events, bosses, err) && rp_aside_load(&aside, level, err) &&
              disarm_events(level, &aside, bosses, err) && rp_aside_store(&aside, level, err);
    rp_events_clear(&aside);
    return ok && disarm_types(level, bosses, err);
}

bool rp_place_remove_if(rp_level *level, bool (*is_unwanted)(const rp_event *, void *context), void *context,
                        size_t *count, rp_error *err)
{
    const rp_events *events = &level->events;
    rp_index bosses = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < events->count; i++)
        if (events->items[i].kind == RP_KIND_BOSS && is_unwanted(&events->items[i], context))
            ok = rp_index_put(&bosses, events->items[i].id, 0, err);
    ok = ok && (!bosses.count || rp_place_disarm(level, &bosses, err));
    if (ok)
        *count = rp_events_remove_if(&level->events, is_unwanted, context);
    rp_index_clear(&bosses);
    return ok;
}

typedef struct marked_events {
    const rp_event *first;
    bool *marks;
} marked_events;

static bool is_marked(const rp_event *event, void *context)
{
    const marked_events *list = context;
    return list->marks[event - list->first];
}

bool rp_place_remove(rp_level *level, const rp_selection *selection, size_t *count, rp_error *err)
{
    marked_events list = {level->events.items, rp_selection_mark(level, selection, err)};
    bool ok = list.marks && rp_place_remove_if(level, is_marked, &list, count, err);
    free(list.marks);
    return ok;
}
