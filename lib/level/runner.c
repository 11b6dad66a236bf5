#include "level/runner.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

static rp_speed_leg leg_after(const rp_runner *runner, const rp_speed_change *change)
{
    return (rp_speed_leg){change->at.time_s, change->at.x, runner->speed * change->factor};
}

rp_speed_map rp_runner_speeds(const rp_runner *runner)
{
    const rp_speed_change *first = runner->changes.items;
    return (rp_speed_map){runner->origin, runner->speed, first ? &first->leg : NULL, runner->changes.count,
                          sizeof *first};
}

double rp_runner_x(const rp_runner *runner, double time_s)
{
    rp_speed_map speeds = rp_runner_speeds(runner);
    return rp_speed_map_x(&speeds, time_s);
}

double rp_runner_time_s(const rp_runner *runner, double x)
{
    rp_speed_map speeds = rp_runner_speeds(runner);
    return rp_speed_map_time_s(&speeds, x);
}

double rp_runner_speed_at(const rp_runner *runner, double time_s)
{
    rp_speed_map speeds = rp_runner_speeds(runner);
    return rp_speed_map_speed_at(&speeds, time_s);
}

/* Those with a known time come first, by time; then those that stay put, by x. */
static int compare_changes(const void *first, const void *second)
{
    const rp_speed_change *a = first, *b = second;
    bool stays_put = a->anchor == RP_ANCHOR_X;
    int order = rp_compare(stays_put, b->anchor == RP_ANCHOR_X);
    if (!order)
        order = stays_put ? rp_compare(a->at.x, b->at.x) : rp_compare(a->at.time_s, b->at.time_s);
    return order ? order : rp_compare(a->factor, b->factor);
}

static bool prepare_change(rp_speed_change *change, const rp_tempo_map *tempo, rp_error *err)
{
    if (!(change->factor >= RP_MIN_FACTOR && change->factor <= RP_MAX_FACTOR))
        return rp_fail(err, "a speed change's factor is %s, expected a number from %g to %d",
                       rp_shortest(change->factor).text, RP_MIN_FACTOR, RP_MAX_FACTOR);
    if (change->anchor == RP_ANCHOR_BEAT && !tempo->count)
        return rp_fail(err, "a speed change is on a beat, but the level has no tempo");
    change->factor = rp_round(change->factor, RP_TIME_DECIMALS);
    change->at = rp_point_rounded(change->at);
    if (change->anchor == RP_ANCHOR_BEAT)
        change->at.time_s = rp_tempo_time_s(tempo, change->at.beat);
    return true;
}

/* Derives the change's time or x, whichever is not given, so that it lies on the leg. */
static rp_speed_change put_on(rp_speed_leg stretch, rp_speed_change change)
{
    if (change.anchor == RP_ANCHOR_X)
        change.at.time_s = rp_speed_leg_time_s(stretch, change.at.x);
    else
        change.at.x = rp_speed_leg_x(stretch, change.at.time_s);
    return change;
}

/* The same for a change whose own leg ends at `end`. */
static rp_speed_change put_before(const rp_runner *runner, rp_speed_leg end, rp_speed_change change)
{
    end.speed = runner->speed * change.factor;
    return put_on(end, change);
}

/* Changes of one sort, in order: those with a known time, or those that stay put. */
typedef struct series {
    const rp_speed_change *items;
    size_t count;
} series;

/* Takes those that come before the origin off the front. */
static series take_early(series *all, rp_anchor coordinate, double at_origin)
{
    series early = {all->items, 0};
    for (; all->count && rp_point_get(all->items->at, coordinate) < at_origin; all->items++, all->count--)
        early.count++;
    return early;
}

/* The origin is the x at time 0 whatever comes before, so early changes are placed backwards from it. */
static bool run_back(rp_runner *runner, series timed, series put, rp_error *err)
{
    rp_speed_leg end = {0, runner->origin, 0};
    while (timed.count || put.count) {
        rp_speed_change *change = &runner->changes.items[timed.count + put.count - 1];
        if (timed.count)
            *change = put_before(runner, end, timed.items[timed.count - 1]);
        if (timed.count && (!put.count || put.items[put.count - 1].at.x <= change->at.x)) {
            timed.count--;
        } else {
            *change = put_before(runner, end, put.items[--put.count]);
            if (timed.count && timed.items[timed.count - 1].at.time_s > change->at.time_s)
                return rp_fail(err,
                               "the speed changes at x %s and at %s s are both before time 0, and in neither "
                               "order do they lead to the origin: anchor both to a time",
                               rp_shortest(change->at.x).text,
                               rp_decimal(timed.items[timed.count - 1].at.time_s, RP_TIME_DECIMALS).text);
        }
        end = leg_after(runner, change);
    }
    return true;
}

/* When a change that stays put is reached depends on those before it, so the two series are merged by running
 * along the level. The first `done` changes are in place. */
static void run_on(rp_runner *runner, size_t done, series timed, series put)
{
    rp_speed_leg stretch = {0, runner->origin,
                            runner->speed * (done ? runner->changes.items[done - 1].factor : 1)};
    for (size_t i = done; i < runner->changes.count; i++) {
        bool timed_is_next = !put.count || (timed.count && timed.items->at.time_s <=
                                                               rp_speed_leg_time_s(stretch, put.items->at.x));
        series *from = timed_is_next ? &timed : &put;
        runner->changes.items[i] = put_on(stretch, *from->items++);
        from->count--;
        stretch = leg_after(runner, &runner->changes.items[i]);
    }
}

static bool run_through(rp_runner *runner, const rp_speed_change *sorted, const rp_tempo_map *tempo,
                        rp_error *err)
{
    size_t count = runner->changes.count;
    series timed = {sorted, 0};
    while (timed.count < count && sorted[timed.count].anchor != RP_ANCHOR_X)
        timed.count++;
    series put = {sorted + timed.count, count - timed.count};
    series early_timed = take_early(&timed, RP_ANCHOR_TIME, 0),
           early_put = take_early(&put, RP_ANCHOR_X, runner->origin);
    if (!run_back(runner, early_timed, early_put, err)) {
        memcpy(runner->changes.items, sorted, count * sizeof *sorted); /* each owns its members once */
        return false;
    }
    run_on(runner, early_timed.count + early_put.count, timed, put);
    for (size_t i = 0; i < count; i++) {
        rp_speed_change *change = &runner->changes.items[i];
        change->leg = leg_after(runner, change);
        if (change->anchor != RP_ANCHOR_BEAT)
            change->at.beat = tempo->count ? rp_tempo_beat(tempo, change->at.time_s) : NAN;
        if (!rp_point_check(change->at, change->anchor, err))
            return rp_fail_in(err, "runner.changes[%zu]", i);
    }
    return true;
}

bool rp_runner_update(rp_runner *runner, const rp_tempo_map *tempo, rp_error *err)
{
    if (!(runner->speed >= RP_MIN_SPEED && runner->speed <= RP_MAX_SPEED))
        return rp_fail(err, "runner.speed is %s, expected a number from %g to %.0f",
                       rp_shortest(runner->speed).text, RP_MIN_SPEED, RP_MAX_SPEED);
    if (!(fabs(runner->origin) <= RP_MAX_X))
        return rp_fail(err, "runner.origin is %s, expected a number within %g of 0",
                       rp_shortest(runner->origin).text, RP_MAX_X);
    if (runner->changes.count > RP_MAX_SPEED_CHANGES)
        return rp_fail(err, "there are more than %d speed changes, which is the limit", RP_MAX_SPEED_CHANGES);
    runner->speed = rp_round(runner->speed, RP_TIME_DECIMALS);
    runner->origin = rp_round(runner->origin, RP_X_DECIMALS);
    if (!runner->changes.count)
        return true;

    for (size_t i = 0; i < runner->changes.count; i++)
        if (!prepare_change(&runner->changes.items[i], tempo, err))
            return false;
    rp_speed_change *sorted = rp_duplicate(runner->changes.items, runner->changes.count, sizeof *sorted, err);
    if (!sorted)
        return false;
    rp_sort(sorted, runner->changes.count, sizeof *sorted, compare_changes);
    bool ok = run_through(runner, sorted, tempo, err);
    free(sorted);
    return ok;
}

bool rp_runner_copy(rp_runner *copy, const rp_runner *runner, rp_error *err)
{
    *copy = (rp_runner){.origin = runner->origin, .speed = runner->speed};
    bool ok = rp_value_copy(&copy->members, runner->members, err) &&
              RP_RESERVE(copy->changes.items, copy->changes.capacity, runner->changes.count, err);
    for (size_t i = 0; ok && i < runner->changes.count; i++) {
        rp_speed_change *change = &copy->changes.items[copy->changes.count++];
        *change = runner->changes.items[i];
        ok = rp_value_copy(&change->members, runner->changes.items[i].members, err);
    }
    if (!ok)
        rp_runner_clear(copy);
    return ok;
}

void rp_runner_clear(rp_runner *runner)
{
    for (size_t i = 0; i < runner->changes.count; i++)
        rp_value_free(runner->changes.items[i].members);
    free(runner->changes.items);
    rp_value_free(runner->members);
    *runner = (rp_runner){0};
}
