#include "retime/pin.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static const double SAME_S = 1e-6, SAME_BEAT = 1e-3;
static const double MOVED_S = 0.0005;

bool rp_pin_make(rp_pin *pin, const rp_level *level, rp_position position, double time_s, rp_error *err)
{
    rp_point point;
    if (!level->tempo.count)
        return rp_fail(err, "the level has no tempo, so it has no beat to pin: give it one with --bpm");
    if (!rp_level_locate(level, position.coordinate, position.value, &point, err))
        return false;
    *pin = (rp_pin){position.coordinate == RP_ANCHOR_BEAT ? point.beat
                                                          : rp_tempo_snap(&level->tempo, point.beat, 1),
                    time_s};
    return true;
}

static int compare_pins(const void *a, const void *b)
{
    return rp_compare(((const rp_pin *)a)->beat, ((const rp_pin *)b)->beat);
}

/* Opens the map on the bar line at or before a beat that precedes it, so that the bars stay. */
static bool reach_back(rp_tempo_map *map, double beat, rp_error *err)
{
    const rp_bar bar = rp_tempo_bar_at(map, beat);
    const rp_tempo_segment opening = {.beat = bar.start_beat,
                                      .bpm = map->items[0].bpm,
                                      .time_s = rp_tempo_time_s(map, bar.start_beat),
                                      .meter = bar.meter};
    if (!rp_tempo_add(map, opening, err))
        return false;
    memmove(map->items + 1, map->items, (map->count - 1) * sizeof *map->items);
    map->items[0] = opening;
    return true;
}

static bool refuse_crossing(const rp_tempo_map *map, const rp_tempo_segment *segment, const double *times_s,
                            rp_error *err)
{
    return rp_fail(err,
                   "beat %s (%s) at %s s would not come before beat %s (%s) at %s s; pin both, or unpin the "
                   "one in the way",
                   rp_decimal(segment->beat, 3).text, rp_bar_and_beat(map, segment->beat).text,
                   rp_decimal(times_s[0], 3).text, rp_decimal(segment[1].beat, 3).text,
                   rp_bar_and_beat(map, segment[1].beat).text, rp_decimal(times_s[1], 3).text);
}

/* Gives each segment the tempo that takes it from its time to the next one's. Pauses keep their length. */
static bool stretch(rp_tempo_map *map, const double *times_s, rp_error *err)
{
    for (size_t i = 0; i + 1 < map->count; i++) {
        rp_tempo_segment *segment = &map->items[i];
        const double pause_s = segment->delay_s + segment->stop_s,
                     old_s = segment[1].time_s - segment->time_s - pause_s,
                     new_s = times_s[i + 1] - times_s[i] - pause_s;
        if (fabs(new_s - old_s) < SAME_S)
            continue;
        if (new_s < SAME_S || old_s < SAME_S)
            return refuse_crossing(map, segment, times_s + i, err);
        segment->bpm *= old_s / new_s;
    }
    map->items[0].time_s = times_s[0];
    return rp_tempo_update(map, err);
}

bool rp_tempo_pin(rp_tempo_map *map, rp_pin *pins, size_t count, rp_error *err)
{
    rp_sort(pins, count, sizeof *pins, compare_pins);
    const bool is_early = pins[0].beat < map->items[0].beat;
    bool ok = !is_early || reach_back(map, pins[0].beat, err);
    size_t index;
    for (size_t i = 0; ok && i < count; i++) {
        if (i > 0 && pins[i].beat == pins[i - 1].beat && pins[i].time_s != pins[i - 1].time_s)
            return rp_fail(err, "beat %s is pinned at two times", rp_decimal(pins[i].beat, 3).text);
        ok = rp_tempo_split(map, pins[i].beat, &index, err);
    }
    double *times_s = ok && rp_tempo_update(map, err) ? rp_alloc(map->count, sizeof *times_s, err) : NULL;
    if (!times_s)
        return false;
    for (size_t i = 0; i < map->count; i++)
        times_s[i] = map->items[i].time_s;
    if (is_early)
        times_s[0] += pins[0].time_s - rp_tempo_time_s(map, pins[0].beat);
    for (size_t i = 0; i < count; i++) {
        const rp_tempo_segment *segment = rp_tempo_segment_at(map, pins[i].beat);
        times_s[segment - map->items] = pins[i].time_s - segment->delay_s;
    }
    ok = stretch(map, times_s, err);
    free(times_s);
    return ok;
}

bool rp_tempo_unpin(rp_tempo_map *map, double from_beat, double to_beat, rp_error *err)
{
    size_t first = 1, end;
    while (first < map->count && map->items[first].beat < from_beat - SAME_BEAT)
        first++;
    for (end = first; end < map->count && map->items[end].beat < to_beat + SAME_BEAT;)
        end++;
    if (first == end)
        return rp_fail(err, "no change of tempo is %s beat %s%s%s", from_beat == to_beat ? "at" : "between",
                       rp_decimal(from_beat, 3).text, from_beat == to_beat ? "" : " and ",
                       from_beat == to_beat ? "" : rp_decimal(to_beat, 3).text);
    double moving_s = 0, weighted_bpm = 0;
    for (size_t i = first - 1; i < end && end < map->count; i++) {
        const rp_tempo_segment *segment = &map->items[i];
        const double length_s = segment[1].time_s - segment->time_s - segment->delay_s - segment->stop_s;
        moving_s += length_s;
        weighted_bpm += length_s * segment->bpm;
    }
    const double bpm = moving_s > 0 ? weighted_bpm / moving_s : map->items[first - 1].bpm;
    for (size_t i = first - 1; i < end; i++)
        map->items[i].bpm = bpm;
    while (end-- > first)
        rp_tempo_remove_change(map, end);
    return rp_tempo_update(map, err);
}

size_t rp_pin_count_moved(const rp_level *level, const rp_tempo_map *bent)
{
    size_t count = 0;
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        count += event->anchor == RP_ANCHOR_BEAT &&
                 fabs(rp_tempo_time_s(bent, event->at.beat) - event->at.time_s) > MOVED_S;
    }
    return count;
}

bool rp_pin_apply(rp_level *level, rp_tempo_map *bent, bool keeps_times, rp_error *err)
{
    if (keeps_times)
        return rp_level_renumber(level, bent, err);
    rp_tempo_clear(&level->tempo);
    level->tempo = *bent;
    *bent = (rp_tempo_map){0};
    return rp_level_follow_anchors(level, err);
}
