#include "runtime/timeline.h"

#include <limits.h>
#include <math.h>

/* Two beats this close are one: a document rounds each to 6 decimals. */
static const double SAME_BEAT = 6e-7;
static const double SAME_TIME_S = 6e-7;
/* Wider, because a grid line adds the rounding of its origin and of its meter. */
static const double ON_LINE_BEATS = 2e-6;

/* Of doubles that lie `stride` bytes apart and never fall, the number that are at most `value`. */
static size_t count_doubles(const void *items, size_t offset, size_t stride, size_t count, double value)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const double *)(const void *)((const char *)items + middle * stride + offset) <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t count_up_to(const rp_tempo_map *map, size_t offset, double value)
{
    return count_doubles(map->items, offset, sizeof *map->items, map->count, value);
}

static const rp_tempo_segment *last_up_to(const rp_tempo_map *map, size_t offset, double value)
{
    size_t count = count_up_to(map, offset, value);
    return &map->items[count ? count - 1 : 0];
}

const rp_tempo_segment *rp_tempo_segment_at(const rp_tempo_map *map, double beat)
{
    return last_up_to(map, offsetof(rp_tempo_segment, beat), beat + SAME_BEAT);
}

static double time_after_pauses_s(const rp_tempo_segment *segment, double beat)
{
    return segment->time_s + segment->delay_s + segment->stop_s +
           fmax(beat - segment->warp_end_beat, 0) * 60 / segment->bpm;
}

double rp_tempo_time_s(const rp_tempo_map *map, double beat)
{
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, beat);
    if (beat < segment->beat - SAME_BEAT)
        return segment->time_s + (beat - segment->beat) * 60 / segment->bpm;
    if (beat <= segment->beat + SAME_BEAT)
        return segment->time_s + segment->delay_s;
    return time_after_pauses_s(segment, beat);
}

double rp_tempo_beat(const rp_tempo_map *map, double time_s)
{
    const rp_tempo_segment *segment =
        last_up_to(map, offsetof(rp_tempo_segment, time_s), time_s + SAME_TIME_S);
    if (time_s < segment->time_s - SAME_TIME_S)
        return segment->beat + (time_s - segment->time_s) * segment->bpm / 60;
    double running_s = time_s - (segment->time_s + segment->delay_s + segment->stop_s);
    if (running_s < -SAME_TIME_S)
        return segment->beat;
    return segment->warp_end_beat + (running_s > SAME_TIME_S ? running_s : 0) * segment->bpm / 60;
}

double rp_tempo_after_s(const rp_tempo_map *map, double time_s, double beats)
{
    if (map->count == 0)
        return time_s + beats * RP_BEAT_WITHOUT_TEMPO_S;
    return rp_tempo_time_s(map, rp_tempo_beat(map, time_s) + beats);
}

bool rp_tempo_is_paused_at(const rp_tempo_map *map, double time_s)
{
    const double slack_s = 0.001;
    return fabs(rp_tempo_time_s(map, rp_tempo_beat(map, time_s)) - time_s) > slack_s;
}

/* Where bars next start anew after `segment`'s did. */
static double next_restart_beat(const rp_tempo_map *map, const rp_tempo_segment *segment)
{
    size_t next = count_up_to(map, offsetof(rp_tempo_segment, grid_beat), segment->grid_beat);
    return next < map->count ? map->items[next].grid_beat : INFINITY;
}

static rp_bar bar_in(const rp_tempo_map *map, const rp_tempo_segment *segment, double bars_since_restart)
{
    double start_beat = segment->grid_beat + bars_since_restart * segment->grid_meter;
    double most = fmin(1e15, (double)(LONG_MAX / 2));
    rp_bar bar = {(long)fmin(fmax(segment->grid_bar + bars_since_restart, -most), most), start_beat,
                  fmin(start_beat + segment->grid_meter, next_restart_beat(map, segment)),
                  segment->grid_meter};
    return bar;
}

rp_bar rp_tempo_bar_at(const rp_tempo_map *map, double beat)
{
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, beat);
    return bar_in(map, segment, floor((beat - segment->grid_beat + ON_LINE_BEATS) / segment->grid_meter));
}

rp_bar rp_tempo_bar(const rp_tempo_map *map, long number)
{
    const rp_tempo_segment *segment = last_up_to(map, offsetof(rp_tempo_segment, grid_bar), (double)number);
    return bar_in(map, segment, (double)number - segment->grid_bar);
}

double rp_tempo_snap(const rp_tempo_map *map, double beat, double step_beats)
{
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, beat);
    double line = segment->grid_beat + round((beat - segment->grid_beat) / step_beats) * step_beats;
    double restart = next_restart_beat(map, segment);
    return restart - beat <= fabs(line - beat) ? restart : line;
}

double rp_tempo_tidy(const rp_tempo_map *map, double beat)
{
    double line = rp_tempo_snap(map, beat, 1.0 / RP_GRID_STEPS_PER_BEAT);
    return fabs(line - beat) < 4 * ON_LINE_BEATS ? line : beat;
}

double rp_tempo_next_line(const rp_tempo_map *map, double beat, double step_beats)
{
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, beat + ON_LINE_BEATS);
    double steps = floor((beat - segment->grid_beat + ON_LINE_BEATS) / step_beats) + 1;
    return fmin(segment->grid_beat + steps * step_beats, next_restart_beat(map, segment));
}

double rp_tempo_previous_line(const rp_tempo_map *map, double beat, double step_beats)
{
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, beat - ON_LINE_BEATS - SAME_BEAT);
    double steps = ceil((beat - segment->grid_beat - ON_LINE_BEATS) / step_beats) - 1;
    return segment->grid_beat + steps * step_beats;
}

static void derive_first(rp_tempo_segment *segment)
{
    bool states_meter = segment->meter > 0;
    segment->warp_end_beat = segment->beat + segment->warp_beats;
    segment->grid_meter = states_meter ? segment->meter : RP_DEFAULT_METER;
    segment->grid_beat =
        states_meter ? segment->beat : floor(segment->beat / RP_DEFAULT_METER) * RP_DEFAULT_METER;
    segment->grid_bar = 0;
}

static void derive_next(rp_tempo_segment *segment, const rp_tempo_segment *before)
{
    segment->time_s = time_after_pauses_s(before, segment->beat);
    segment->warp_end_beat = fmax(segment->beat + segment->warp_beats, before->warp_end_beat);
    segment->grid_beat = before->grid_beat;
    segment->grid_meter = before->grid_meter;
    segment->grid_bar = before->grid_bar;
    if (segment->meter > 0) {
        segment->grid_bar +=
            fmax(ceil((segment->beat - before->grid_beat - ON_LINE_BEATS) / before->grid_meter), 1);
        segment->grid_beat = segment->beat;
        segment->grid_meter = segment->meter;
    }
}

void rp_tempo_derive(rp_tempo_map *map)
{
    if (map->count == 0)
        return;
    derive_first(&map->items[0]);
    for (size_t i = 1; i < map->count; i++)
        derive_next(&map->items[i], &map->items[i - 1]);
    double renumbering = 1 - (double)rp_tempo_bar_at(map, 0).number;
    for (size_t i = 0; i < map->count; i++)
        map->items[i].grid_bar += renumbering;
}

double rp_speed_leg_x(rp_speed_leg leg, double time_s)
{
    return leg.x + leg.speed * (time_s - leg.time_s);
}

double rp_speed_leg_time_s(rp_speed_leg leg, double x)
{
    return leg.time_s + (x - leg.x) / leg.speed;
}

rp_speed_leg rp_speed_map_change(const rp_speed_map *speeds, size_t index)
{
    return *(const rp_speed_leg *)(const void *)((const char *)speeds->changes + index * speeds->stride);
}

/* The first leg passes the origin, unless a change before time 0 ends it. */
static rp_speed_leg leg_at(const rp_speed_map *speeds, size_t offset, double value)
{
    size_t passed = count_doubles(speeds->changes, offset, speeds->stride, speeds->count, value);
    if (passed > 0)
        return rp_speed_map_change(speeds, passed - 1);
    rp_speed_leg first = {0, speeds->origin, speeds->speed};
    if (speeds->count > 0 && speeds->changes->time_s < 0) {
        first.time_s = speeds->changes->time_s;
        first.x = speeds->changes->x;
    }
    return first;
}

double rp_speed_map_x(const rp_speed_map *speeds, double time_s)
{
    return rp_speed_leg_x(leg_at(speeds, offsetof(rp_speed_leg, time_s), time_s), time_s);
}

double rp_speed_map_time_s(const rp_speed_map *speeds, double x)
{
    return rp_speed_leg_time_s(leg_at(speeds, offsetof(rp_speed_leg, x), x), x);
}

double rp_speed_map_speed_at(const rp_speed_map *speeds, double time_s)
{
    return leg_at(speeds, offsetof(rp_speed_leg, time_s), time_s).speed;
}
