/* Find the passages that a clock played, and give each one exact, even grid.
 *
 * A passage grows from its clearest bars for as long as an even grid explains the attacks nearly as well as
 * the freely tracked beats do. So it passes through breaks, and through bars where the tracker slipped. */
#include "beat/steady.h"

#include "base/memory.h"

#include <math.h>

#define BORDER_BEATS 2  /* left to the tracker where a run ends in a change of tempo */
#define MEETING_BEATS 8 /* how far a run's end may move to meet the next run */

static const double TRUSTED_BEATS = 32; /* a run this long was played by a clock */
static const double IN_LINE_S = 0.012;
static const double SLOW_ATTACK_S = 0.03;
static const double SOFT_ATTACK_S = 0.07; /* as of strings or a pad, whose match is under SOFT_MATCH */
static const double SOFT_MATCH = 3;
static const double MEETING_S = 0.006;
static const double CLICK_REACH_S = 0.04;
static const double EXACT_SHARE = 0.6; /* of the beats in trusted runs: the music is sequenced */

static bool is_trusted(const rp_beat_run *run)
{
    return (double)run->count >= TRUSTED_BEATS;
}

static void remove_runs(rp_beat_runs *runs, size_t first, size_t end)
{
    for (size_t i = end; i < runs->count; i++)
        runs->items[first + i - end] = runs->items[i];
    runs->count -= end - first;
}

static bool keeps_tempo(const rp_beat_run *run, const rp_beat_run *other)
{
    return fabs(run->period_s - other->period_s) * (double)run->count < IN_LINE_S;
}

/* Draws one run through the outer ends of two, if both lie along it. The second may be on the off-beat. */
static bool unite(rp_beat_run *both, const rp_beat_run *first, const rp_beat_run *second)
{
    double length_s = rp_beat_run_last_s(second) - first->start_s;
    double period_s = first->count > second->count ? first->period_s : second->period_s;
    double beats = round(2 * length_s / period_s) / 2;
    *both = (rp_beat_run){first->start_s, length_s / beats, (long)beats + 1};
    return keeps_tempo(first, both) && keeps_tempo(second, both);
}

static double match_of(const rp_beat_run *run, const rp_tracked_beats *tracked)
{
    return rp_beat_run_match(run, tracked->groove, &tracked->features->attack);
}

/* Carries the better founded run over the other, if that has its tempo, and either slower instruments have
 * the beat there or the tracker followed a syncopation. If neither, the recording has been spliced. */
static bool absorb(rp_beat_run *both, const rp_beat_run *first, const rp_beat_run *second,
                   const rp_tracked_beats *tracked)
{
    bool first_leads =
        (double)first->count * match_of(first, tracked) > (double)second->count * match_of(second, tracked);
    const rp_beat_run *lesser = first_leads ? second : first;
    *both = first_leads ? *first : *second;
    double reach_s = match_of(lesser, tracked) < SOFT_MATCH ? SOFT_ATTACK_S : SLOW_ATTACK_S;
    double late_s = remainder(rp_beat_run_time_s(lesser, lesser->count / 2) - both->start_s, both->period_s);
    rp_beat_run_cover(both, first->start_s - reach_s, rp_beat_run_last_s(second) + reach_s);
    return keeps_tempo(lesser, both) &&
           (fabs(late_s) < reach_s || fabs(remainder(late_s, both->period_s / 4)) < MEETING_S ||
            rp_tracked_hears(tracked, both, lesser->start_s, rp_beat_run_last_s(lesser)));
}

/* Across a longer gap, a slight change of tempo would bring any two runs into line. */
static bool either_outlasts_gap(const rp_beat_run *first, const rp_beat_run *second)
{
    long longer = first->count > second->count ? first->count : second->count;
    return second->start_s - rp_beat_run_last_s(first) < (double)longer * first->period_s;
}

/* A passage that leaves the grid at the same tempo, and comes back to it, was a slow or syncopated part:
 * a second splice would hardly undo the first. */
static void cover_detours(rp_beat_runs *runs, const rp_tracked_beats *tracked)
{
    for (size_t first = 0; first < runs->count; first++) {
        rp_beat_run *run = &runs->items[first], both;
        for (size_t i = first + 1; is_trusted(run) && i < runs->count && keeps_tempo(&runs->items[i], run);
             i++) {
            if (i > first + 1 && either_outlasts_gap(run, &runs->items[i]) &&
                unite(&both, run, &runs->items[i])) {
                rp_beat_run_polish(&both, tracked->groove, &tracked->features->attack);
                *run = both;
                remove_runs(runs, first + 1, i + 1);
                i = first;
            }
        }
    }
}

/* Joins trusted runs that are in line with each other, over whatever lies between them. */
static void bridge(rp_beat_runs *runs, const rp_tracked_beats *tracked)
{
    size_t kept = 0, trusted = runs->count; /* the last such among those kept */
    for (size_t i = 0; i < runs->count; i++) {
        rp_beat_run run = runs->items[i], both;
        if (is_trusted(&run) && trusted < kept &&
            (unite(&both, &runs->items[trusted], &run) ||
             absorb(&both, &runs->items[trusted], &run, tracked)) &&
            rp_tracked_allows(tracked, &both, rp_beat_run_last_s(&runs->items[trusted]), run.start_s)) {
            rp_beat_run_polish(&both, tracked->groove, &tracked->features->attack);
            run = both;
            kept = trusted;
        }
        trusted = is_trusted(&run) ? kept : trusted;
        runs->items[kept++] = run;
    }
    runs->count = kept;
}

static bool may_cover(const rp_tracked_beats *tracked, const rp_beat_run *run, double from_s, double to_s)
{
    return to_s - from_s < (BORDER_BEATS + 1) * run->period_s ||
           (is_trusted(run) && rp_tracked_allows(tracked, run, from_s, to_s));
}

/* Carries the outermost trusted runs on through the intro and the ending. */
static void reach_ends(rp_beat_runs *runs, const rp_tracked_beats *tracked, double start_s, double end_s)
{
    for (size_t i = 0; i < runs->count; i++) {
        rp_beat_run *run = &runs->items[i];
        if (may_cover(tracked, run, start_s, run->start_s)) {
            rp_beat_run_cover(run, start_s, rp_beat_run_last_s(run) + RP_BEAT_RUN_SLACK_S);
            remove_runs(runs, 0, i);
            break;
        }
        if (is_trusted(run))
            break;
    }
    for (size_t i = runs->count; i-- > 0;) {
        rp_beat_run *run = &runs->items[i];
        if (may_cover(tracked, run, rp_beat_run_last_s(run), end_s)) {
            rp_beat_run_cover(run, run->start_s - RP_BEAT_RUN_SLACK_S, end_s);
            remove_runs(runs, i + 1, runs->count);
            break;
        }
        if (is_trusted(run))
            break;
    }
}

/* Where a run stops short of the sound's end, its last beats are the likeliest to be wrong. */
static void settle(rp_beat_run *run, const rp_features *features, double start_s, double end_s)
{
    double border_s = (run->count >= RP_SEED_BEATS ? BORDER_BEATS - 0.5 : -0.5) * run->period_s;
    double from_s = run->start_s - start_s < run->period_s ? start_s : run->start_s + border_s;
    double to_s =
        end_s - rp_beat_run_last_s(run) < run->period_s ? end_s : rp_beat_run_last_s(run) - border_s;
    rp_beat_run_find_phase(run, features);
    rp_beat_run_cover(run, from_s, to_s);
}

static double sum_gains(const rp_tracked_beats *tracked, const rp_beat_run *run, long first, long end)
{
    double sum = 0;
    for (long beat = first; beat < end; beat++)
        sum += rp_tracked_gain(tracked, rp_beat_run_time_s(run, beat), run->period_s);
    return sum;
}

/* At a step in tempo, lets the two runs meet on a beat that they share: the one that leaves the fewest
 * attacks off the grid, since tempos in a simple ratio share several. */
static void meet(rp_beat_run *before, rp_beat_run *after, const rp_tracked_beats *tracked)
{
    const rp_beat_run left = *before, right = *after;
    double best = -INFINITY;
    for (long beat = left.count - MEETING_BEATS; beat < left.count + MEETING_BEATS; beat++) {
        double time_s = rp_beat_run_time_s(&left, beat);
        long other = lround((time_s - right.start_s) / right.period_s);
        double apart_s = fabs(rp_beat_run_time_s(&right, other) - time_s);
        if (beat < 1 || other >= right.count || labs(other) > MEETING_BEATS || apart_s > MEETING_S)
            continue;
        rp_beat_run first = {left.start_s, left.period_s, beat};
        rp_beat_run second = {rp_beat_run_time_s(&right, other), right.period_s, right.count - other};
        double score = sum_gains(tracked, &left, left.count - MEETING_BEATS, beat) +
                       sum_gains(tracked, &right, other, MEETING_BEATS) - apart_s / MEETING_S;
        if (score > best) {
            best = score;
            *before = first;
            *after = second;
        }
    }
}

static bool prefer_click(rp_beat_runs *runs, const rp_tracked_beats *tracked, double start_s, double end_s,
                         rp_error *err)
{
    double exact_beats = 0, bpm;
    for (size_t i = 0; i < runs->count; i++)
        exact_beats += is_trusted(&runs->items[i]) ? (double)runs->items[i].count : 0;
    if (exact_beats > EXACT_SHARE * (double)tracked->beats->count)
        return true;
    if (!rp_times_typical_bpm(tracked->beats, &bpm, err))
        return false;
    rp_beat_run click;
    if (rp_tracked_find_click(tracked, bpm, &click)) {
        rp_beat_run_cover(&click, start_s, end_s);
        rp_beat_run_find_phase(&click, tracked->features);
        rp_beat_run_fold(&click, tracked->groove, &tracked->features->attack, CLICK_REACH_S);
        rp_beat_run_polish(&click, tracked->groove, &tracked->features->attack);
        rp_beat_run_cover(&click, start_s, end_s);
        *runs = (rp_beat_runs){runs->items, 1};
        runs->items[0] = click;
    }
    return true;
}

/* Copies the tracked beats that fit between the beats laid so far and until_s. */
static void add_tracked(rp_times *out, const rp_times *beats, double until_s)
{
    size_t first = out->count > 0 ? rp_times_before(beats, out->at_s[out->count - 1]) : 0;
    for (size_t i = first; i < beats->count; i++) {
        double time_s = beats->at_s[i], room_s = 0.7 * rp_times_gap_s(beats, i);
        if (time_s > until_s - room_s)
            break;
        if (out->count == 0 || time_s > out->at_s[out->count - 1] + room_s)
            out->at_s[out->count++] = time_s;
    }
}

static bool stitch(rp_times *out, const rp_beat_runs *runs, const rp_tracked_beats *tracked, rp_error *err)
{
    const rp_times *beats = tracked->beats;
    size_t capacity = beats->count;
    for (size_t i = 0; i < runs->count; i++)
        capacity += (size_t)runs->items[i].count;
    if (!rp_times_init(out, capacity, err))
        return false;
    for (const rp_beat_run *run = runs->items; run < runs->items + runs->count; run++) {
        if (run->start_s - run->period_s > tracked->features->first_sound_s - RP_BEAT_LEAD_S)
            add_tracked(out, beats, run->start_s);
        for (long beat = 0; beat < run->count; beat++) {
            double time_s = rp_beat_run_time_s(run, beat);
            if (out->count == 0 || time_s > out->at_s[out->count - 1] + run->period_s / 2)
                out->at_s[out->count++] = time_s;
        }
        if (rp_beat_run_time_s(run, run->count) > tracked->features->last_sound_s)
            return true;
    }
    add_tracked(out, beats, INFINITY);
    return true;
}

static bool find_runs(rp_beat_runs *runs, const rp_tracked_beats *tracked, rp_error *err)
{
    const double start_s = tracked->features->first_sound_s - RP_BEAT_LEAD_S,
                 end_s = tracked->features->last_sound_s;
    if (!rp_grow_runs(runs, tracked, err))
        return false;
    bridge(runs, tracked);
    cover_detours(runs, tracked);
    if (!prefer_click(runs, tracked, start_s, end_s, err))
        return false;
    reach_ends(runs, tracked, start_s, end_s);
    for (size_t i = 0; i < runs->count; i++)
        settle(&runs->items[i], tracked->features, start_s, end_s);
    for (size_t i = 1; i < runs->count; i++)
        meet(&runs->items[i - 1], &runs->items[i], tracked);
    return true;
}

bool rp_steady_beats(rp_times *beats, const rp_groove *groove, const rp_features *features, rp_error *err)
{
    rp_tracked_beats tracked;
    rp_beat_runs runs = {0};
    rp_times even = {0};
    bool ok = rp_tracked_init(&tracked, beats, groove, features, err) && find_runs(&runs, &tracked, err) &&
              stitch(&even, &runs, &tracked, err);
    rp_tracked_clear(&tracked);
    free(runs.items);
    if (even.count >= 2) {
        rp_times tracked = *beats;
        *beats = even;
        even = tracked;
    }
    rp_times_clear(&even);
    return ok;
}
