/* Repeats a range of the level. */
#include "place/place.h"

#include "base/memory.h"
#include "level/ids.h"
#include "level/mark.h"
#include "level/targets.h"

#include <math.h>

static const char *const BOSS_KEYS[] = {"target", "by"};

/* Thirds of a beat are rounded, and their error must not grow with each copy. */
static bool shift_point(const rp_level *level, rp_point *point, rp_position distance, rp_error *err)
{
    double value = rp_point_get(*point, distance.coordinate) + distance.value;
    if (distance.coordinate == RP_ANCHOR_BEAT)
        value = rp_tempo_tidy(&level->tempo, value);
    return rp_level_locate(level, distance.coordinate, value, point, err);
}

/* In beats, if there are any, so that the copy fits the music where the tempo is another. */
static rp_position distance_between(rp_point from, rp_point to)
{
    rp_anchor unit = isnan(from.beat - to.beat) ? RP_ANCHOR_TIME : RP_ANCHOR_BEAT;
    return (rp_position){unit, rp_point_get(to, unit) - rp_point_get(from, unit)};
}

/* A copy is the designer's, whoever made the original. */
static bool add_copy(rp_events *copies, const rp_level *level, const rp_event *original, rp_position distance,
                     rp_error *err)
{
    rp_event copy;
    rp_point start = original->at, end = original->end;
    if (!shift_point(level, &start, distance, err) ||
        (original->has_end && !shift_point(level, &end, distance, err)) ||
        !rp_event_copy(&copy, original, err))
        return false;
    free(copy.id);
    copy.id = NULL;
    rp_object_remove(copy.members, RP_MARK_KEY);
    if (copy.anchor == RP_ANCHOR_BEAT && !level->tempo.count)
        copy.anchor = RP_ANCHOR_TIME;
    bool ok = rp_level_set_start(level, &copy, rp_point_get(start, copy.anchor), err) &&
              (!original->has_end || rp_level_set_end(level, &copy, rp_point_get(end, copy.anchor), err)) &&
              rp_events_add(copies, &copy, err);
    rp_event_clear(&copy);
    return ok;
}

bool rp_place_copies(rp_level *level, const rp_events *originals, rp_position position, rp_error *err)
{
    rp_point target;
    bool ok = rp_level_locate(level, position.coordinate, position.value, &target, err);
    for (size_t i = 0; ok && i < originals->count; i++)
        ok = add_copy(&level->events, level, &originals->items[i],
                      distance_between(originals->items[0].at, target), err);
    return ok && rp_level_settle(level, err);
}

/* `bosses` leads from the id of each boss that was copied to its copy. */
static bool follow_boss(rp_event *copy, const rp_events *copies, const rp_index *bosses, rp_error *err)
{
    for (size_t i = 0; i < RP_COUNT(BOSS_KEYS); i++) {
        const char *id = rp_value_text(rp_object_get(copy->members, BOSS_KEYS[i]));
        const rp_event *boss = id ? rp_events_lookup(copies, bosses, id) : NULL;
        if (id && !boss)
            rp_event_leave_fight(copy);
        if (boss && !rp_event_set_member(copy, BOSS_KEYS[i], rp_value_of_text(boss->id), err))
            return false;
    }
    return true;
}

static bool name_boss(rp_event *copy, const rp_level *level, const char *original_id, rp_error *err)
{
    for (int number = 2; !copy->id || rp_events_find(&level->events, copy->id); number++) {
        free(copy->id);
        if (!(copy->id = rp_format(err, "%s-%d", original_id, number)))
            return false;
    }
    return true;
}

static bool make_copies(rp_events *copies, const rp_level *level, const rp_selection *selection,
                        rp_position distance, rp_error *err)
{
    rp_index bosses = {0};
    bool *marks = rp_selection_mark(level, selection, err), ok = marks != NULL;
    for (size_t i = 0; ok && i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        if (!marks[i] || rp_event_is_lock(event))
            continue;
        for (size_t link = rp_events_chain_end(&level->events, i); --link > i;)
            marks[link] |= level->events.items[link].kind == RP_KIND_ENEMY;
        ok = add_copy(copies, level, event, distance, err) &&
             (event->kind != RP_KIND_BOSS ||
              (name_boss(&copies->items[copies->count - 1], level, event->id, err) &&
               rp_index_put(&bosses, event->id, copies->count - 1, err)));
    }
    for (size_t i = 0; ok && i < copies->count; i++)
        ok = follow_boss(&copies->items[i], copies, &bosses, err);
    rp_index_clear(&bosses);
    free(marks);
    return ok;
}

typedef struct overwriting {
    const rp_level *level;
    rp_selection range;
} overwriting;

/* A fight is left whole. */
static bool gives_way(const rp_event *event, void *context)
{
    const overwriting *job = context;
    return rp_selection_holds(job->level, &job->range, event) && rp_event_is_generated(event) &&
           !rp_event_is_in_fight(event);
}

/* To the ends of the copies, and back to a move that is still under way, such as a pit that would lose its
 * enemies. */
static void widen(overwriting *job, const rp_events *copies)
{
    const rp_events *events = &job->level->events;
    for (size_t i = 0; i < copies->count; i++)
        if (rp_kind_is_played(copies->items[i].kind))
            job->range.to_s = fmax(job->range.to_s, rp_event_end_time_s(&copies->items[i]));
    for (size_t i = rp_events_first_from(events, job->range.from_s); i-- > 0;)
        if (rp_kind_is_played(events->items[i].kind) && rp_event_is_generated(&events->items[i]) &&
            rp_event_end_time_s(&events->items[i]) > job->range.from_s + 1e-3)
            job->range.from_s = events->items[i].at.time_s;
}

static bool is_there_already(const rp_event *copy, void *context)
{
    const rp_events *events = context;
    size_t i = rp_events_first_from(events, copy->at.time_s);
    while (i < events->count && events->items[i].at.time_s == copy->at.time_s &&
           rp_event_hash(&events->items[i]) != rp_event_hash(copy))
        i++;
    return copy->kind != RP_KIND_BOSS && i < events->count && events->items[i].at.time_s == copy->at.time_s;
}

/* A bound that was typed as a beat has been rounded to a time since. */
static bool locate_bound(const rp_level *level, double time_s, rp_point *point, rp_error *err)
{
    if (!rp_level_locate(level, RP_ANCHOR_TIME, time_s, point, err))
        return false;
    if (level->tempo.count) {
        double line = rp_tempo_snap(&level->tempo, point->beat, 1.0 / RP_GRID_STEPS_PER_BEAT);
        point->beat = fabs(rp_tempo_time_s(&level->tempo, line) - time_s) < 1e-5 ? line : point->beat;
    }
    return true;
}

bool rp_place_copy_range(rp_level *level, const rp_selection *selection, double to_s, rp_copy_tally *tally,
                         rp_error *err)
{
    rp_point from, until, to;
    if (!locate_bound(level, selection->from_s, &from, err) ||
        !locate_bound(level, selection->to_s, &until, err) || !locate_bound(level, to_s, &to, err))
        return false;
    rp_position distance = distance_between(from, to);
    if (distance.coordinate == RP_ANCHOR_BEAT) /* seconds as a person types them miss the grid */
        distance.value = round(distance.value * RP_GRID_STEPS_PER_BEAT) / RP_GRID_STEPS_PER_BEAT;
    rp_events copies = {0};
    bool ok = shift_point(level, &from, distance, err) && shift_point(level, &until, distance, err) &&
              make_copies(&copies, level, selection, distance, err);
    *tally = (rp_copy_tally){.selected = copies.count};
    if (ok && copies.count) {
        overwriting job = {level, {.from_s = from.time_s, .to_s = until.time_s, .type = selection->type}};
        widen(&job, &copies);
        rp_events_remove_if(&level->events, gives_way, &job);
        rp_events_remove_if(&copies, is_there_already, &level->events);
    }
    for (size_t i = 0; ok && i < copies.count; i++) {
        double time_s = copies.items[i].at.time_s;
        tally->outside += level->audio.duration_s > 0 && (time_s < 0 || time_s > level->audio.duration_s);
        ok = rp_events_add(&level->events, &copies.items[i], err);
    }
    rp_events_clear(&copies);
    return ok && rp_level_settle(level, err);
}
