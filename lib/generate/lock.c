#include "generate/lock.h"

#include "base/memory.h"
#include "base/number.h"
#include "level/mark.h"

#include <math.h>

static int compare_ranges(const void *a, const void *b)
{
    return rp_compare(((const rp_range *)a)->from_s, ((const rp_range *)b)->from_s);
}

void rp_ranges_join(rp_ranges *ranges)
{
    rp_sort(ranges->items, ranges->count, sizeof *ranges->items, compare_ranges);
    size_t count = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        if (count > 0 && ranges->items[i].from_s <= ranges->items[count - 1].to_s)
            ranges->items[count - 1].to_s = fmax(ranges->items[count - 1].to_s, ranges->items[i].to_s);
        else
            ranges->items[count++] = ranges->items[i];
    }
    ranges->count = count;
}

const rp_range *rp_ranges_next(const rp_ranges *ranges, double time_s)
{
    size_t ended = rp_count_below(ranges->items, ranges->count, sizeof *ranges->items,
                                  offsetof(rp_range, to_s), nextafter(time_s, INFINITY));
    return ended < ranges->count ? &ranges->items[ended] : NULL;
}

bool rp_ranges_hold(const rp_ranges *ranges, double time_s)
{
    const rp_range *range = rp_ranges_next(ranges, time_s);
    return range && range->from_s <= time_s;
}

bool rp_lock_list(rp_ranges *ranges, const rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        if (rp_event_is_lock(event) &&
            !RP_APPEND(ranges, ((rp_range){event->at.time_s, event->end.time_s}), err))
            return false;
    }
    rp_ranges_join(ranges);
    return true;
}

/* A bound's value in the lock's anchor: a beat is the first line of the finest grid that is not before it. */
static double bound_at(const rp_level *level, double time_s)
{
    if (level->tempo.count == 0)
        return time_s;
    double step = 1.0 / RP_GRID_STEPS_PER_BEAT;
    double beat = rp_tempo_snap(&level->tempo, rp_tempo_beat(&level->tempo, time_s), step);
    return rp_tempo_time_s(&level->tempo, beat) < time_s - 2e-6 ? beat + step : beat;
}

static bool add_lock(rp_level *level, rp_range range, rp_error *err)
{
    rp_anchor anchor = level->tempo.count > 0 ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME;
    double from = bound_at(level, range.from_s), to = bound_at(level, range.to_s);
    if (level->audio.duration_s > 0 && rp_level_point(level, anchor, to).time_s > level->audio.duration_s)
        to = anchor == RP_ANCHOR_BEAT
                 ? bound_at(level, level->audio.duration_s) - 1.0 / RP_GRID_STEPS_PER_BEAT
                 : level->audio.duration_s;
    if (to <= from)
        return true;
    rp_event lock = {0};
    bool ok = rp_level_make_event(level, &lock, "cue", anchor, from, err) &&
              rp_level_set_end(level, &lock, to, err) &&
              rp_event_set_member(&lock, "lock", rp_value_of_bool(true), err) &&
              rp_events_add(&level->events, &lock, err);
    rp_event_clear(&lock);
    return ok;
}

static bool is_lock_in(const rp_event *event, void *context)
{
    const rp_range *range = context;
    return rp_event_is_lock(event) && event->at.time_s < range->to_s && event->end.time_s > range->from_s;
}

/* Takes out the locks that reach into the range, and gives all that they covered. */
static rp_range take_locks(rp_level *level, rp_range range)
{
    rp_range covered = {INFINITY, -INFINITY};
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        if (is_lock_in(event, &range))
            covered =
                (rp_range){fmin(covered.from_s, event->at.time_s), fmax(covered.to_s, event->end.time_s)};
    }
    rp_events_remove_if(&level->events, is_lock_in, &range);
    return covered;
}

bool rp_lock_add(rp_level *level, rp_range range, rp_error *err)
{
    double duration_s = rp_level_duration_s(level);
    if (isinf(range.from_s))
        range.from_s = 0;
    if (isinf(range.to_s))
        range.to_s = level->audio.duration_s > 0 ? duration_s : duration_s + 1;
    if (range.to_s <= range.from_s || (level->audio.duration_s > 0 && range.from_s >= duration_s))
        return rp_fail(err, "there is nothing to lock: the range is outside the song, which ends at %s",
                       rp_clock(duration_s, 3).text);
    rp_range covered = take_locks(level, range);
    range = (rp_range){fmax(0, fmin(range.from_s, covered.from_s)), fmax(range.to_s, covered.to_s)};
    return add_lock(level, range, err) && rp_level_settle(level, err);
}

bool rp_lock_remove(rp_level *level, rp_range range, rp_error *err)
{
    rp_range covered = take_locks(level, range);
    return (covered.from_s >= range.from_s ||
            add_lock(level, (rp_range){covered.from_s, range.from_s}, err)) &&
           (covered.to_s <= range.to_s || add_lock(level, (rp_range){range.to_s, covered.to_s}, err)) &&
           rp_level_settle(level, err);
}
