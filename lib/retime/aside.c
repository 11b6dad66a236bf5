/* What the designer does with events that a repair has set aside. */
#include "retime/retime.h"

#include "fight/fight.h"
#include "level/aside.h"
#include "level/mark.h"
#include "level/targets.h"

#include <string.h>

static bool snap_to_grid(const rp_level *level, rp_event *event, rp_error *err)
{
    const double step_beats = 1.0 / RP_GRID_STEPS_PER_BEAT;
    return event->anchor != RP_ANCHOR_BEAT ||
           (rp_level_set_start(level, event, rp_tempo_snap(&level->tempo, event->at.beat, step_beats), err) &&
            (!event->has_end ||
             rp_level_set_end(level, event, rp_tempo_snap(&level->tempo, event->end.beat, step_beats), err)));
}

/* Leaves the event zeroed. */
static bool take(rp_level *level, rp_event *event, bool restores, rp_error *err)
{
    bool is_generated = rp_event_is_generated(event);
    rp_object_remove_all(event->members, (const char *const[]){RP_ASIDE_JOINT, RP_ASIDE_REPEATS, NULL});
    bool ok = !restores || (snap_to_grid(level, event, err) && (!is_generated || rp_event_mark(event, err)) &&
                            rp_events_add(&level->events, event, err));
    rp_event_clear(event);
    return ok;
}

static bool is_taken(const rp_event *event, void *context)
{
    (void)context;
    return !event->id;
}

static bool take_named(rp_level *level, rp_events *aside, const char *id, bool restores, rp_error *err)
{
    rp_event *named = rp_events_find(aside, id);
    bool means_all = strcmp(id, "all") == 0;
    if (!named && !means_all && strcmp(id, RP_ASIDE_REPEATS) != 0)
        return rp_fail(err, "no event in \"" RP_ASIDE_MEMBER "\" has the id \"%.60s\"", id);
    bool ok = !named || take(level, named, restores, err);
    for (size_t i = 0; ok && !named && i < aside->count; i++)
        if (means_all || rp_field(aside->items[i].members, RP_ASIDE_REPEATS))
            ok = take(level, &aside->items[i], restores, err);
    rp_events_remove_if(aside, is_taken, NULL);
    return ok;
}

static bool restore_struck_bosses(rp_level *level, rp_events *aside, rp_error *err)
{
    rp_index targets = {0};
    bool ok = rp_targets_missing(&targets, level, err);
    for (size_t i = 0; ok && i < aside->count; i++)
        ok = !rp_targets_hold(&targets, &aside->items[i]) || take(level, &aside->items[i], true, err);
    rp_events_remove_if(aside, is_taken, NULL);
    rp_index_clear(&targets);
    return ok;
}

static bool take_all_named(rp_level *level, const char *const *ids, size_t id_count, bool restores,
                           rp_error *err)
{
    rp_events aside = {0};
    bool ok = rp_aside_load(&aside, level, err);
    for (size_t i = 0; ok && i < id_count; i++)
        ok = take_named(level, &aside, ids[i], restores, err);
    ok = ok && (!restores || restore_struck_bosses(level, &aside, err)) &&
         rp_aside_store(&aside, level, err) && rp_level_settle(level, err);
    rp_events_clear(&aside);
    return ok;
}

bool rp_aside_restore(rp_level *level, const char *const *ids, size_t id_count, rp_error *err)
{
    bool was_sound = rp_fight_check(level, err);
    return (was_sound || !err->out_of_memory) && take_all_named(level, ids, id_count, true, err) &&
           (!was_sound || rp_fight_check(level, err) ||
            rp_fail_in(err, "what is restored no longer fits the fight, so --drop it"));
}

bool rp_aside_drop(rp_level *level, const char *const *ids, size_t id_count, rp_error *err)
{
    return take_all_named(level, ids, id_count, false, err);
}
