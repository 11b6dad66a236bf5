#include "place/place.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "fight/fight.h"
#include "level/course.h"
#include "level/ids.h"

#include <math.h>

static const double ON_TARGET_S = 0.001;

rp_placement rp_placement_none(void)
{
    return (rp_placement){
        .position.value = NAN, .shift.value = NAN, .snap_beats = NAN, .anchor = -1, .length_beats = NAN};
}

static bool check_placement(const rp_level *level, const rp_placement *placement, rp_error *err)
{
    if (placement->type && !rp_place_check_type(level, placement->type, err))
        return false;
    if (!isnan(placement->snap_beats) && !level->tempo.count)
        return rp_fail(err, "the level has no tempo, so it has no grid to snap to");
    if (placement->snaps_to_onset && !level->analysis.onsets.count)
        return rp_fail(err, "the level has no onsets to snap to: run rp-beats on it");
    return true;
}

static bool locate(const rp_level *level, rp_position position, rp_point *point, rp_error *err)
{
    return rp_level_locate(level, position.coordinate, position.value, point, err);
}

/* Thirds of a beat are rounded, and their error must not grow with each move. */
static bool locate_further(const rp_level *level, rp_point from, rp_position distance, rp_point *point,
                           rp_error *err)
{
    rp_position to = {distance.coordinate, rp_point_get(from, distance.coordinate) + distance.value};
    if (to.coordinate == RP_ANCHOR_BEAT && level->tempo.count)
        to.value = rp_tempo_tidy(&level->tempo, to.value);
    return locate(level, to, point, err);
}

static bool snap(const rp_level *level, const rp_placement *placement, rp_point *point, rp_error *err)
{
    if (placement->snaps_to_onset)
        return rp_level_locate(level, RP_ANCHOR_TIME,
                               rp_analysis_nearest_onset(&level->analysis, point->time_s)->time_s, point,
                               err);
    if (isnan(placement->snap_beats))
        return true;
    return rp_level_locate(level, RP_ANCHOR_BEAT,
                           rp_tempo_snap(&level->tempo, point->beat, placement->snap_beats), point, err);
}

static bool reaches_target(const rp_level *level, double throw_beat, double flight_beats, double target_s)
{
    rp_speed_map speeds = rp_runner_speeds(&level->runner);
    double x = rp_shot_target_x(&speeds, rp_tempo_time_s(&level->tempo, throw_beat),
                                rp_tempo_time_s(&level->tempo, throw_beat + flight_beats));
    return fabs(rp_runner_time_s(&level->runner, x) - target_s) <= ON_TARGET_S;
}

/* By bisection, since the tempo and the speed may both change during the flight. */
static double throw_for_target_s(const rp_level *level, double target_s, double flight_beats)
{
    rp_speed_map speeds = rp_runner_speeds(&level->runner);
    double target_x = rp_speed_map_x(&speeds, target_s);
    double early_s = -2 * RP_MAX_TIME_S, late_s = rp_speed_map_time_s(&speeds, target_x);
    for (int step = 0; step < 80; step++) {
        double throw_s = (early_s + late_s) / 2;
        if (rp_shot_target_x(&speeds, throw_s, rp_tempo_after_s(&level->tempo, throw_s, flight_beats)) <
            target_x)
            early_s = throw_s;
        else
            late_s = throw_s;
    }
    return late_s;
}

/* Across a pause or a warp the target jumps as the throw moves, so a place may have two throws, or none. The
 * one that a steady tempo would give comes first. */
static bool find_throw_beat(const rp_level *level, double target_beat, double flight_beats, double *beat,
                            rp_error *err)
{
    double target_s = rp_tempo_time_s(&level->tempo, target_beat);
    *beat = rp_tempo_tidy(&level->tempo, target_beat - RP_SHOT_SPEED_FACTOR * flight_beats);
    if (reaches_target(level, *beat, flight_beats, target_s))
        return true;
    double throw_s = throw_for_target_s(level, target_s, flight_beats);
    *beat = rp_tempo_tidy(&level->tempo, rp_tempo_beat(&level->tempo, throw_s));
    return reaches_target(level, *beat, flight_beats, target_s) ||
           rp_fail(err,
                   "found no throw that puts the target at beat %s, because a stop, delay or warp of the "
                   "tempo map falls in the flight: give another --length, or use --hit-beat",
                   rp_decimal(target_beat, RP_TIME_DECIMALS).text);
}

/* Turns the moment of the hit, or the place of the target, into the moment of the throw. */
static bool aim(const rp_level *level, const rp_placement *placement, const rp_event *event, rp_point *point,
                rp_error *err)
{
    if (placement->aim == RP_AIM_THROW)
        return true;
    if (!rp_kind_is(event->kind, RP_JUDGING_THROW))
        return rp_fail(err, "a %.60s has no hit or target: only a shot does", event->type);
    double flight_beats = placement->length_beats;
    if (isnan(flight_beats))
        flight_beats = event->has_end ? event->end.beat - event->at.beat
                                      : rp_type_default_beats(level, &level->rules, event->type);
    double beat = point->beat - flight_beats;
    return (placement->aim == RP_AIM_HIT || find_throw_beat(level, point->beat, flight_beats, &beat, err)) &&
           rp_level_locate(level, RP_ANCHOR_BEAT, beat, point, err);
}

static bool find_start(const rp_level *level, const rp_placement *placement, const rp_event *event,
                       rp_position position, rp_point *start, rp_error *err)
{
    rp_position shift = placement->shift;
    *start = event->at;
    if (!isnan(position.value) && !locate(level, position, start, err))
        return false;
    if (!isnan(shift.value) && shift.value != 0 && !locate_further(level, *start, shift, start, err))
        return false;
    return snap(level, placement, start, err) && aim(level, placement, event, start, err);
}

/* An event follows what it was placed by, unless its type says otherwise. Only scenery follows an x. */
static rp_anchor anchor_for(const rp_level *level, const rp_event *event, rp_anchor coordinate)
{
    const rp_type *declared = rp_type_find(level, event->type);
    if (coordinate == RP_ANCHOR_X || (declared && declared->anchor >= 0))
        return rp_type_anchor(level, event->type, RP_ANCHOR_TIME);
    return coordinate;
}

/* What is on the grid follows the beat and what is on an onset follows the recording, unless it stays put.
 */
static rp_anchor choose_anchor(const rp_level *level, const rp_placement *placement, const rp_event *event,
                               rp_anchor otherwise)
{
    if (placement->anchor >= 0)
        return (rp_anchor)placement->anchor;
    if (otherwise == RP_ANCHOR_X)
        return otherwise;
    if (placement->snaps_to_onset || !isnan(placement->snap_beats))
        return anchor_for(level, event, placement->snaps_to_onset ? RP_ANCHOR_TIME : RP_ANCHOR_BEAT);
    return otherwise;
}

static bool put(const rp_level *level, rp_event *event, rp_anchor anchor, rp_point start, rp_error *err)
{
    if (anchor == RP_ANCHOR_BEAT && !level->tempo.count)
        return rp_fail(err, "the level has no tempo, so nothing can be anchored to a beat");
    if (anchor == RP_ANCHOR_BEAT && rp_tempo_is_paused_at(&level->tempo, start.time_s))
        return rp_fail(err,
                       "%s s is inside a pause of the tempo map, where no beat falls: anchor it to its time",
                       rp_decimal(start.time_s, 3).text);
    if (anchor == event->anchor && rp_point_equal(start, event->at) && event->id)
        return true; /* coordinates that disagree stay in sight */
    double length = rp_point_get(event->end, anchor) - rp_point_get(event->at, anchor);
    event->anchor = anchor;
    return rp_level_set_start(level, event, rp_point_get(start, anchor), err) &&
           (!event->has_end || rp_level_set_end(level, event, rp_point_get(start, anchor) + length, err));
}

static bool set_length(const rp_level *level, const rp_placement *placement, rp_event *event, rp_error *err)
{
    if (isnan(placement->length_beats))
        return rp_event_default_end(level, event, err) && rp_event_fill_end(level, event, err);
    if (rp_kind_is_instant(event->kind))
        return rp_fail(err, "a %.60s has no length: one that lasts is a hold", event->type);
    return rp_level_set_length(level, event, placement->length_beats, err);
}

/* A colour is written out, so that an engine needs no default. */
static bool set_members(const rp_level *level, const rp_placement *placement, rp_event *event, rp_error *err)
{
    bool needs_color =
        rp_kind_has_color(event->kind) && placement->type && !rp_event_member(level, event, "color");
    return (!needs_color || rp_event_set_color(event, RP_COLOR_RED, err)) &&
           rp_placement_set_members(placement, &event->members, err) &&
           rp_event_form_check(level, event, NULL, err);
}

static bool set_id(const rp_level *level, const rp_placement *placement, rp_event *event, rp_error *err)
{
    const char *id = placement->id;
    if (!id)
        return true;
    if (!rp_utf8_valid(id))
        return rp_fail(err, "the id is \"%.60s\", expected a name in UTF-8", id);
    if (rp_events_find(&level->events, id))
        return rp_fail(err, "the id \"%.60s\" is taken: choose another, or change that event with --edit",
                       id);
    event->id = rp_strdup(id, err);
    return event->id != NULL;
}

static bool add_one(rp_level *level, const rp_placement *placement, rp_position position, rp_error *err)
{
    rp_event event = {.source_index = level->events.count};
    rp_point start;
    bool ok = rp_level_set_type(level, &event, placement->type, err) &&
              find_start(level, placement, &event, position, &start, err) &&
              put(level, &event,
                  choose_anchor(level, placement, &event, anchor_for(level, &event, position.coordinate)),
                  start, err) &&
              set_length(level, placement, &event, err) && set_members(level, placement, &event, err) &&
              set_id(level, placement, &event, err) && rp_events_add(&level->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

static bool count_repeats(const rp_level *level, rp_position first, const rp_repeat *repeat, size_t *count,
                          rp_error *err)
{
    double fitting = floor((repeat->last - first.value) / repeat->step + 1e-6) + 1;
    double wanted = fmin((double)repeat->count, fitting);
    if (wanted < 1)
        return rp_fail(err, "the repeats end at %s %s, before they start", rp_anchor_names[first.coordinate],
                       rp_decimal(repeat->last, 3).text);
    if (wanted > (double)(RP_MAX_EVENTS - level->events.count))
        return rp_fail(err, "that is %.0f more events, and a level's limit is %d", wanted, RP_MAX_EVENTS);
    *count = (size_t)wanted;
    return true;
}

/* Repeats that snap to one place count once. */
static void drop_if_repeated(rp_events *events, size_t first_new)
{
    if (events->count < first_new + 2)
        return;
    rp_event *last = &events->items[events->count - 1];
    if (rp_point_equal(last->at, last[-1].at)) {
        rp_event_clear(last);
        events->count--;
    }
}

bool rp_place_add(rp_level *level, const rp_placement *placement, const rp_repeat *repeat, rp_error *err)
{
    rp_placement typed = *placement;
    if (!typed.type)
        typed.type = rp_kind_names[typed.aim != RP_AIM_THROW   ? RP_KIND_SHOT
                                   : isnan(typed.length_beats) ? RP_KIND_BLOCK
                                                               : RP_KIND_HOLD];
    size_t count = 1, first_new = level->events.count;
    bool ok = check_placement(level, &typed, err) &&
              (!repeat || count_repeats(level, typed.position, repeat, &count, err));
    for (size_t i = 0; ok && i < count; i++) {
        rp_position position = typed.position;
        position.value += i ? (double)i * repeat->step : 0;
        ok = add_one(level, &typed, position, err);
        drop_if_repeated(&level->events, first_new);
    }
    if (ok && rp_level_settle(level, err))
        return true;
    while (level->events.count > first_new) /* they are still last: sorting is the final step */
        rp_event_clear(&level->events.items[--level->events.count]);
    return false;
}

bool rp_place_add_list(rp_level *level, rp_events *list, rp_error *err)
{
    rp_index ids;
    bool ok = rp_events_index(&ids, &level->events, err);
    for (size_t i = 0; ok && i < list->count; i++) {
        rp_event *event = &list->items[i];
        rp_event *old = event->id ? rp_events_lookup(&level->events, &ids, event->id) : NULL;
        ok = rp_place_check_type(level, event->type, err) && rp_event_fill_end(level, event, err);
        if (ok && old) {
            rp_event_clear(old);
            *old = *event;
            *event = (rp_event){0};
        } else if (ok) {
            ok = rp_events_add(&level->events, event, err);
        }
    }
    rp_index_clear(&ids);
    return ok && rp_level_settle(level, err);
}

static bool change_one(const rp_level *level, const rp_placement *placement, rp_event *event, rp_error *err)
{
    rp_anchor anchor = event->anchor;
    if (placement->type) {
        bool had_color = rp_kind_has_color(event->kind);
        bool was_scenery = rp_type_anchor(level, event->type, RP_ANCHOR_TIME) == RP_ANCHOR_X;
        if (!rp_level_set_type(level, event, placement->type, err))
            return false;
        anchor = rp_type_anchor(level, event->type,
                                was_scenery && anchor == RP_ANCHOR_X ? RP_ANCHOR_TIME : anchor);
        event->has_end &= !rp_kind_is_instant(event->kind);
        if (had_color && !rp_kind_has_color(event->kind))
            rp_object_remove(event->members, "color");
    }
    rp_point start;
    return find_start(level, placement, event, placement->position, &start, err) &&
           put(level, event, choose_anchor(level, placement, event, anchor), start, err) &&
           set_length(level, placement, event, err) && set_members(level, placement, event, err);
}

bool rp_place_change(rp_level *level, const rp_selection *selection, const rp_placement *placement,
                     size_t *count, rp_error *err)
{
    bool *marks = check_placement(level, placement, err) ? rp_selection_mark(level, selection, err) : NULL;
    /* A fight that was ill-formed already can be mended one edit at a time. */
    bool touches_fight = marks && (placement->type || placement->members);
    bool guards_fight = touches_fight && rp_fight_check(level, err);
    bool ok = marks && (guards_fight == touches_fight || !err->out_of_memory);
    *count = 0;
    for (size_t i = 0; ok && i < level->events.count; i++) {
        rp_event *event = &level->events.items[i];
        if (!marks[i])
            continue;
        if (++*count > 1 && !isnan(placement->position.value))
            ok = rp_fail(err, "one place is given for several events: move them with --by");
        else
            ok = change_one(level, placement, event, err) || rp_fail_in(err, "event %s", event->id);
    }
    free(marks);
    return ok && rp_level_settle(level, err) &&
           (!guards_fight || rp_fight_check(level, err) || rp_fail_in(err, "that would break the fight"));
}
