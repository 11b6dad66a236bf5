/* A tempo map as it sounds once a time map has bent the recording. */
#include "retime/carry.h"

#include "base/memory.h"

#include <math.h>

static const double SNAP_ERROR_S = 0.001;
static const double SAME_BEAT = 1e-5, SAME_RATIO = 1e-9;

static double turn_at(const rp_time_knot *knot)
{
    return fabs(rp_line_through(knot[0], knot[1]).ratio - rp_line_through(knot[-1], knot[0]).ratio);
}

static double bend_beat(const rp_tempo_map *old, const rp_time_knot *knot)
{
    static const double steps_beats[] = {1, 0.5, 0.25, 1.0 / RP_GRID_STEPS_PER_BEAT};
    double exact = rp_tempo_beat(old, knot->old_s), beat = exact;
    for (size_t i = 0; i < RP_COUNT(steps_beats); i++) {
        beat = rp_tempo_snap(old, exact, steps_beats[i]);
        if (turn_at(knot) * fabs(rp_tempo_time_s(old, beat) - knot->old_s) < SNAP_ERROR_S)
            break;
    }
    return beat;
}

/* A bend before the first segment needs an earlier one, which must keep the bars. */
static bool start_early(rp_tempo_map *map, const rp_tempo_map *old, double beat, rp_error *err)
{
    rp_bar bar = rp_tempo_bar_at(old, beat - 1);
    return rp_tempo_add(map,
                        (rp_tempo_segment){.beat = bar.start_beat,
                                           .time_s = rp_tempo_time_s(old, bar.start_beat),
                                           .bpm = old->items[0].bpm,
                                           .meter = bar.meter},
                        err);
}

/* The same map, with a segment starting at each bend. */
static bool split_at_bends(rp_tempo_map *map, const rp_tempo_map *old, const rp_time_map *times,
                           rp_error *err)
{
    size_t copied = 0;
    for (size_t i = 1; i < times->count; i++) {
        if (i + 1 < times->count && turn_at(&times->items[i]) < SAME_RATIO)
            continue;
        double beat = i + 1 < times->count ? bend_beat(old, &times->items[i]) : INFINITY;
        if (map->count == 0 && beat < old->items[0].beat + SAME_BEAT && !start_early(map, old, beat, err))
            return false;
        for (; copied < old->count && old->items[copied].beat < beat + SAME_BEAT; copied++) {
            rp_tempo_segment segment = old->items[copied];
            if (!rp_value_copy(&segment.members, old->items[copied].members, err) ||
                !rp_tempo_add(map, segment, err))
                return false;
        }
        const rp_tempo_segment *last = &map->items[map->count - 1];
        if (isfinite(beat) && beat > last->beat + SAME_BEAT &&
            !rp_tempo_add(map, (rp_tempo_segment){.beat = beat, .bpm = last->bpm}, err))
            return false;
    }
    return rp_tempo_update(map, err);
}

static double new_length_s(const rp_time_map *times, double from_s, double to_s)
{
    return rp_time_map_new_s(times, to_s) - rp_time_map_new_s(times, from_s);
}

bool rp_tempo_warp(rp_tempo_map *warped, const rp_tempo_map *old, const rp_time_map *times, rp_error *err)
{
    if (!split_at_bends(warped, old, times, err))
        return false;
    for (size_t i = 0; i < warped->count; i++) {
        rp_tempo_segment *segment = &warped->items[i];
        double beat_s = segment->time_s + segment->delay_s, from_s = beat_s + segment->stop_s;
        double to_s = i + 1 < warped->count ? segment[1].time_s
                                            : fmax(from_s + 1, times->items[times->count - 1].old_s);
        to_s = fmax(to_s, from_s + SNAP_ERROR_S); /* a warp takes no time */
        segment->bpm *= (to_s - from_s) / new_length_s(times, from_s, to_s);
        segment->stop_s = new_length_s(times, beat_s, from_s);
        segment->delay_s = new_length_s(times, segment->time_s, beat_s);
        segment->time_s = rp_time_map_new_s(times, segment->time_s);
    }
    return rp_tempo_update(warped, err);
}
