#include "retime/retime.h"

#include "base/memory.h"

#include <math.h>

/* People name a change by a rounded place. */
static const double SAME_PLACE_S = 0.001;
static const double SAME_BEAT = 1e-6;

rp_retiming rp_retiming_none(void)
{
    return (rp_retiming){NAN, NAN, NAN, NAN, NAN};
}

static double given_or(double given, double otherwise)
{
    return isnan(given) ? otherwise : given;
}

static bool set_tempo(rp_level *level, const rp_retiming *retiming, rp_error *err)
{
    rp_tempo_map *map = &level->tempo;
    if (retiming->bpm == 0 && !rp_level_renumber(level, &(rp_tempo_map){0}, err))
        return false;
    if (retiming->bpm != 0 && !isnan(retiming->bpm)) {
        double offset_s = map->count ? rp_tempo_time_s(map, 0) : 0;
        double meter = map->count ? rp_tempo_bar_at(map, 0).meter : RP_DEFAULT_METER;
        if (!rp_tempo_set_constant(map, retiming->bpm, offset_s, meter, err))
            return false;
    }
    if (isnan(retiming->offset_s) && isnan(retiming->meter))
        return true;
    if (!map->count)
        return rp_fail(err, "the level has no tempo, so it has no offset or meter: give it one with --bpm");
    map->items[0].meter = given_or(retiming->meter, map->items[0].meter);
    return isnan(retiming->offset_s) || rp_tempo_set_offset(map, retiming->offset_s, err);
}

bool rp_retime(rp_level *level, const rp_retiming *retiming, rp_error *err)
{
    if (!set_tempo(level, retiming, err))
        return false;
    level->runner.speed = given_or(retiming->speed, level->runner.speed);
    level->runner.origin = given_or(retiming->origin, level->runner.origin);
    return rp_level_follow_anchors(level, err);
}

static bool locate_beat(const rp_level *level, rp_position position, rp_point *point, rp_error *err)
{
    return (level->tempo.count || rp_fail(err, "the level has no tempo to change: give it one with --bpm")) &&
           rp_level_locate(level, position.coordinate, position.value, point, err);
}

/* The segment that starts at a place, or NULL. Beats in a warp share one time, so a beat must be exact. */
static const rp_tempo_segment *segment_at(const rp_tempo_map *map, rp_anchor named_by, rp_point point)
{
    double slack_beats = named_by == RP_ANCHOR_BEAT
                             ? SAME_BEAT
                             : SAME_PLACE_S * rp_tempo_segment_at(map, point.beat)->bpm / 60;
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, point.beat + slack_beats);
    return fabs(segment->beat - point.beat) <= slack_beats ? segment : NULL;
}

bool rp_retime_set_tempo(rp_level *level, rp_position position, double bpm, rp_error *err)
{
    rp_point point;
    if (!locate_beat(level, position, &point, err))
        return false;
    const rp_tempo_segment *old = segment_at(&level->tempo, position.coordinate, point);
    return rp_tempo_change(&level->tempo, old ? old->beat : point.beat, bpm, err) &&
           rp_tempo_update(&level->tempo, err);
}

bool rp_retime_remove_tempo(rp_level *level, const rp_position *position, rp_error *err)
{
    rp_tempo_map *map = &level->tempo;
    rp_point point;
    if (!position) {
        rp_tempo_remove_changes(map);
        return rp_tempo_update(map, err);
    }
    if (!locate_beat(level, *position, &point, err))
        return false;
    const rp_tempo_segment *segment = segment_at(map, position->coordinate, point);
    if (!segment || segment == map->items)
        return rp_fail(err, "no change of tempo is at %s %s%s", rp_anchor_names[position->coordinate],
                       rp_decimal(position->value, RP_TIME_DECIMALS).text,
                       segment ? ": that is the first tempo, which --tempo or --bpm replaces" : "");
    rp_tempo_remove_change(map, (size_t)(segment - map->items));
    return rp_tempo_update(map, err);
}

bool rp_retime_scale_beats(rp_level *level, double factor, rp_error *err)
{
    rp_tempo_map scaled;
    if (!level->tempo.count)
        return rp_fail(err, "the level has no tempo");
    if (!rp_tempo_copy(&scaled, &level->tempo, err))
        return false;
    for (size_t i = 0; i < scaled.count; i++) {
        scaled.items[i].beat *= factor;
        scaled.items[i].bpm *= factor;
        scaled.items[i].warp_beats *= factor;
    }
    return rp_level_renumber(level, &scaled, err);
}

static bool was_edited(rp_point point, rp_point stated, rp_anchor coordinate)
{
    point = rp_point_rounded(point);
    stated = rp_point_rounded(stated);
    return fabs(rp_point_get(stated, coordinate) - rp_point_get(point, coordinate)) > 0;
}

static rp_point trusted_point(const rp_level *level, rp_point point, rp_point stated, rp_anchor trusted)
{
    return was_edited(point, stated, trusted) ? rp_level_point(level, trusted, rp_point_get(stated, trusted))
                                              : point;
}

static bool trust_event(const rp_level *level, rp_event *event, rp_anchor trusted, size_t *count,
                        rp_error *err)
{
    if (!event->disagrees)
        return true;
    rp_point at = trusted_point(level, event->at, event->stated, trusted);
    rp_point end_at =
        event->has_end ? trusted_point(level, event->end, event->stated_end, trusted) : event->end;
    if (event->anchor == RP_ANCHOR_BEAT &&
        (rp_tempo_is_paused_at(&level->tempo, at.time_s) ||
         (event->has_end && rp_tempo_is_paused_at(&level->tempo, end_at.time_s))))
        event->anchor = RP_ANCHOR_TIME;
    double old_start = rp_point_get(event->at, event->anchor),
           old_end = rp_point_get(event->end, event->anchor);
    double start = rp_point_get(at, event->anchor), end = rp_point_get(end_at, event->anchor);
    *count += start != old_start || end != old_end;
    if (end < start)
        end = start + old_end - old_start; /* the start was dragged past the end */
    return (rp_level_set_start(level, event, start, err) &&
            (!event->has_end || rp_level_set_end(level, event, end, err))) ||
           rp_fail_in(err, "event %s", event->id);
}

bool rp_retime_trust(rp_level *level, rp_anchor trusted, const char *const *ids, size_t id_count,
                     size_t *count, rp_error *err)
{
    *count = 0;
    for (size_t i = 0; i < (id_count ? id_count : level->events.count); i++) {
        rp_event *event = id_count ? rp_events_find(&level->events, ids[i]) : &level->events.items[i];
        if (!event)
            return rp_fail(err, "no event has the id \"%.60s\": rp-place --list shows them", ids[i]);
        if (!trust_event(level, event, trusted, count, err))
            return false;
    }
    for (size_t i = 0; !id_count && i < level->runner.changes.count; i++) {
        rp_speed_change *change = &level->runner.changes.items[i];
        if (!change->disagrees || !was_edited(change->at, change->stated, trusted))
            continue;
        change->at = trusted_point(level, change->at, change->stated, trusted);
        ++*count;
    }
    return rp_runner_update(&level->runner, &level->tempo, err);
}

static rp_speed_change *change_at(const rp_level *level, double time_s)
{
    for (size_t i = 0; i < level->runner.changes.count; i++)
        if (fabs(level->runner.changes.items[i].at.time_s - time_s) <= SAME_PLACE_S)
            return &level->runner.changes.items[i];
    return NULL;
}

bool rp_retime_add_change(rp_level *level, rp_position position, double factor, rp_error *err)
{
    rp_speed_change change = {
        .anchor = position.coordinate == RP_ANCHOR_BEAT ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME, .factor = factor};
    if (!rp_level_locate(level, position.coordinate, position.value, &change.at, err))
        return false;
    rp_speed_change *old = change_at(level, change.at.time_s);
    if (old)
        old->factor = factor;
    else if (!RP_APPEND(&level->runner.changes, change, err))
        return false;
    return rp_level_follow_anchors(level, err);
}

bool rp_retime_remove_change(rp_level *level, const rp_position *position, rp_error *err)
{
    rp_speed_change *first = level->runner.changes.items;
    size_t count = level->runner.changes.count;
    if (position) {
        rp_point point;
        if (!rp_level_locate(level, position->coordinate, position->value, &point, err))
            return false;
        first = change_at(level, point.time_s);
        count = 1;
        if (!first)
            return rp_fail(err, "no speed change is at %s %s", rp_anchor_names[position->coordinate],
                           rp_decimal(position->value, RP_TIME_DECIMALS).text);
    }
    level->runner.changes.count -= count;
    for (size_t i = 0; i < count; i++)
        rp_value_free(first[i].members);
    if (position)
        *first = level->runner.changes.items[level->runner.changes.count];
    return rp_level_follow_anchors(level, err);
}
