#include "merge/grid.h"

#include "base/memory.h"
#include "level/ids.h"
#include "level/mark.h"

#include <math.h>

static const double SAME_BEAT = 1e-4;
static const double SMALL_SHIFT_BEATS = 0.25, SMALL_TEMPO_CHANGE = 0.05;
enum { NEIGHBOURS = 3 }; /* of so many shared events, one at least was not moved by hand */

typedef bool beat_test(const rp_tempo_map *a, const rp_tempo_map *b, double beat, double slack_s);

/* Between the beats that are tried, both maps are straight. */
static bool holds_throughout(beat_test *test, const rp_level *a, const rp_level *b, double slack_s)
{
    if (!a->tempo.count || !b->tempo.count)
        return a->tempo.count == b->tempo.count;
    double end_s = fmax(rp_level_duration_s(a), rp_level_duration_s(b));
    bool holds = test(&a->tempo, &b->tempo, 0, slack_s) &&
                 test(&a->tempo, &b->tempo, ceil(rp_tempo_beat(&a->tempo, end_s)), slack_s);
    for (size_t i = 0; holds && i < a->tempo.count + b->tempo.count; i++) {
        double beat = i < a->tempo.count ? a->tempo.items[i].beat : b->tempo.items[i - a->tempo.count].beat;
        holds = test(&a->tempo, &b->tempo, beat, slack_s) && test(&a->tempo, &b->tempo, beat + 1, slack_s);
    }
    return holds;
}

static bool has_same_time(const rp_tempo_map *a, const rp_tempo_map *b, double beat, double slack_s)
{
    return fabs(rp_tempo_time_s(a, beat) - rp_tempo_time_s(b, beat)) <= slack_s;
}

static bool has_same_bar(const rp_tempo_map *a, const rp_tempo_map *b, double beat, double slack_s)
{
    (void)slack_s;
    rp_bar one = rp_tempo_bar_at(a, beat), other = rp_tempo_bar_at(b, beat);
    return one.meter == other.meter && fabs(one.start_beat - other.start_beat) < SAME_BEAT &&
           rp_value_equal(rp_tempo_segment_at(a, beat)->members, rp_tempo_segment_at(b, beat)->members);
}

/* The exact number of a beat in a map that counts the same pulse otherwise; NAN if it has another pulse. */
static double recount(const rp_tempo_map *from, const rp_tempo_map *to, double beat, double slack_s)
{
    double time_s = rp_tempo_time_s(from, beat), near = rp_tempo_beat(to, time_s);
    double ratio = rp_tempo_segment_at(to, near)->bpm / rp_tempo_segment_at(from, beat)->bpm;
    int exponent;
    frexp(ratio * sqrt(2), &exponent);
    double factor = ldexp(1, exponent - 1), step = fmin(factor, 1) / 2;
    double exact = factor * beat + step * round((near - factor * beat) / step);
    return fabs(ratio / factor - 1) < 0.002 && fabs(rp_tempo_time_s(to, exact) - time_s) <= slack_s ? exact
                                                                                                    : NAN;
}

static bool has_same_pulse(const rp_tempo_map *a, const rp_tempo_map *b, double beat, double slack_s)
{
    return !isnan(recount(a, b, beat, slack_s));
}

bool rp_grids_agree(const rp_level *a, const rp_level *b, double slack_s)
{
    return holds_throughout(has_same_time, a, b, slack_s);
}

static rp_shared_event what_kept(const rp_regrid *regrid, rp_point then, rp_point now)
{
    return (rp_shared_event){then.time_s, fabs(now.time_s - then.time_s) <= regrid->slack_s,
                             fabs(now.beat - then.beat) < SAME_BEAT};
}

bool rp_regrid_kept(const rp_regrid *regrid, rp_point then, rp_point now)
{
    rp_shared_event event = what_kept(regrid, then, now);
    return event.kept_time || (event.kept_beat && !regrid->keeps_times);
}

/* An id is a hash of the event, so a new run of the generator gives a few of the old ids to other events that
 * happen to have the same beat. */
static bool ids_may_be_reused(const rp_regrid *regrid, const rp_index *index)
{
    const rp_events *base = &regrid->base->events, *side = &regrid->side->events;
    size_t old = 0, kept = 0, fresh = 0;
    for (size_t i = 0; i < base->count; i++) {
        bool is_generated = rp_event_is_generated(&base->items[i]);
        old += is_generated;
        kept += is_generated && rp_index_has(index, base->items[i].id);
    }
    for (size_t i = 0; i < side->count; i++)
        fresh += rp_event_is_generated(&side->items[i]);
    return fresh > kept && (regrid->is_recount || 2 * kept < old);
}

static bool find_shared(rp_regrid *regrid, rp_error *err)
{
    const rp_events *base = &regrid->base->events, *side = &regrid->side->events;
    rp_index index;
    bool ok = rp_events_index(&index, side, err);
    bool skips_generated = ok && regrid->moves_beats && ids_may_be_reused(regrid, &index);
    for (size_t i = 0; ok && i < base->count; i++) {
        const rp_event *then = &base->items[i], *now = rp_events_lookup(side, &index, then->id);
        if (!now || then->anchor == RP_ANCHOR_X || (regrid->moves_beats && then->anchor != RP_ANCHOR_BEAT))
            continue;
        rp_shared_event event = what_kept(regrid, then->at, now->at);
        if (event.kept_time || !skips_generated || !rp_event_is_generated(now))
            ok = RP_APPEND(&regrid->shared, event, err);
    }
    rp_index_clear(&index);
    return ok;
}

static bool share_member(const rp_level *a, const rp_level *b, const char *key)
{
    return rp_value_equal(rp_level_member(a, key), rp_level_member(b, key));
}

/* With no event to go by. rp-beats leaves an analysis and a chart brings events, so with neither it was
 * rp-respeed; and so was a small correction that left the analysis alone. */
static bool looks_respeeded(const rp_level *base, const rp_level *side)
{
    if (!rp_level_member(side, "analysis") && side->events.count <= base->events.count)
        return true;
    return share_member(base, side, "analysis") && share_member(base, side, "about") &&
           side->tempo.count <= base->tempo.count &&
           fabs(rp_tempo_beat(&base->tempo, rp_tempo_time_s(&side->tempo, 0))) < SMALL_SHIFT_BEATS &&
           fabs(side->tempo.items[0].bpm / base->tempo.items[0].bpm - 1) < SMALL_TEMPO_CHANGE;
}

static void weigh_shared(rp_regrid *regrid)
{
    size_t for_times = 0, for_beats = 0, for_neither = 0;
    for (size_t i = 0; i < regrid->shared.count; i++) {
        rp_shared_event event = regrid->shared.items[i];
        for_times += event.kept_time && !event.kept_beat;
        for_beats += event.kept_beat && !event.kept_time;
        for_neither += !event.kept_beat && !event.kept_time;
    }
    const rp_level *base = regrid->base, *side = regrid->side;
    if (for_times || for_beats) {
        regrid->keeps_times = for_times >= for_beats;
        /* rp-beats may have counted the pulse anew, and a designer then moved the events by as much. */
        bool may_be_moved = regrid->is_recount && !share_member(base, side, "analysis");
        regrid->is_known = for_times > 2 * for_beats || (for_beats > 2 * for_times && !may_be_moved);
    } else if (regrid->is_recount || !base->tempo.count || !side->tempo.count) {
        regrid->keeps_times = regrid->is_known = true;
    } else {
        regrid->is_known = !for_neither && looks_respeeded(base, side);
        regrid->keeps_times = !regrid->is_known;
    }
}

bool rp_regrid_find(rp_regrid *regrid, const rp_level *base, const rp_level *side, double slack_s,
                    rp_error *err)
{
    *regrid = (rp_regrid){.base = base,
                          .side = side,
                          .slack_s = slack_s,
                          .moves_beats = !rp_grids_agree(base, side, slack_s),
                          .changes_bars = !holds_throughout(has_same_bar, base, side, 0),
                          .is_recount = holds_throughout(has_same_pulse, base, side, slack_s),
                          .is_known = true};
    if (!find_shared(regrid, err))
        return false;
    if (regrid->moves_beats)
        weigh_shared(regrid);
    return true;
}

/* True if there are none. */
static bool any_bears_out(const rp_regrid *regrid, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        rp_shared_event event = regrid->shared.items[i];
        if (regrid->moves_beats && !regrid->keeps_times ? event.kept_beat : event.kept_time)
            return true;
    }
    return first == end;
}

bool rp_regrid_holds_at(const rp_regrid *regrid, double time_s)
{
    size_t count = regrid->shared.count;
    size_t at = rp_count_below(regrid->shared.items, count, sizeof(rp_shared_event),
                               offsetof(rp_shared_event, time_s), time_s);
    return regrid->is_known && any_bears_out(regrid, at > NEIGHBOURS ? at - NEIGHBOURS : 0, at) &&
           any_bears_out(regrid, at, at + NEIGHBOURS < count ? at + NEIGHBOURS : count);
}

void rp_regrid_clear(rp_regrid *regrid)
{
    free(regrid->shared.items);
    *regrid = (rp_regrid){0};
}

/* Moves a beat by the little that makes its new number exact. */
static void prepare_recount(const rp_level *level, const rp_level *model, double slack_s, double *beat)
{
    double exact = recount(&level->tempo, &model->tempo, *beat, slack_s);
    double time_s = isnan(exact) ? NAN : rp_tempo_time_s(&model->tempo, exact);
    if (!isnan(time_s) && !rp_tempo_is_paused_at(&level->tempo, time_s))
        *beat = rp_tempo_beat(&level->tempo, time_s);
}

bool rp_grid_renumber_like(rp_level *level, const rp_level *model, double slack_s, rp_error *err)
{
    if (!rp_events_lift_marks(&level->events, err))
        return false;
    for (size_t i = 0; model->tempo.count && i < level->events.count; i++) {
        rp_event *event = &level->events.items[i];
        if (event->anchor != RP_ANCHOR_BEAT || event->disagrees)
            continue;
        prepare_recount(level, model, slack_s, &event->at.beat);
        if (event->has_end)
            prepare_recount(level, model, slack_s, &event->end.beat);
    }
    for (size_t i = 0; model->tempo.count && i < level->runner.changes.count; i++) {
        rp_speed_change *change = &level->runner.changes.items[i];
        if (change->anchor == RP_ANCHOR_BEAT && !change->disagrees)
            prepare_recount(level, model, slack_s, &change->at.beat);
    }
    rp_tempo_map tempo;
    return rp_tempo_copy(&tempo, &model->tempo, err) && rp_level_renumber(level, &tempo, err);
}
