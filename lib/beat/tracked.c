#include "beat/steady.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

#define PACE_BEATS 4       /* each way */
#define CLICK_TRIALS 60    /* periods on each side of the typical one */
#define TRIALS_PER_BEAT 16 /* that the whole song gains or loses */

static const double GROW_SHARE = 0.6;     /* of the tracked beats' match, that an even grid must keep up */
static const double GROW_ALLOWANCE = 1.3; /* or on the same clear attack, all but this */
static const double AGREEMENT_S = 0.035;
static const double AGREEMENT_GAIN = 0.2;
static const double DISAGREEMENT_LOSS = 0.5;

static const double FAINT_MATCH = 1.5;
static const double CLEAR_MATCH = 4;
static const double HEARD_MATCH = 1.0;
static const double HEARD_SHARE = 0.35; /* of the tracked beats' match */
static const double HEARING_BEATS = 6;  /* each way */
static const double LOOSE_S = 0.035;
static const double SIXTEENTH_S = 0.008;     /* a splice would hardly land this close to one */
static const double MOST_OBJECTION = 3;      /* from one beat */
static const double OVERRULED_SHARE = 0.025; /* of a run's beats */
static const double MOST_OVERRULED = 5;
static const double TOLERATED_OBJECTION = 0.15; /* a beat */
static const double PACE_SLIP_S = 0.025;
static const double PACE_OBJECTION = 1.5;
static const double PACE_CLARITY = 0.4; /* another pace shows even in faint attacks */

static const double CLICK_WANDER_S = 0.002; /* times the square root of the number of beats */
static const double MOST_CLICK_WANDER_BEATS = 0.125;
static const double CLICK_SHARE = 0.8; /* of the beats must lie within that */

bool rp_tracked_init(rp_tracked_beats *tracked, const rp_times *beats, const rp_groove *groove,
                     const rp_features *features, rp_error *err)
{
    *tracked =
        (rp_tracked_beats){beats, groove, features, rp_alloc(beats->count, sizeof *tracked->match, err)};
    for (size_t i = 0; tracked->match && i < beats->count; i++)
        tracked->match[i] =
            fmaxf(rp_groove_match(groove, &features->attack, beats->at_s[i], rp_times_gap_s(beats, i)), 0);
    return tracked->match != NULL;
}

double rp_tracked_match(const rp_tracked_beats *tracked, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += tracked->match[i];
    return end > first ? sum / (double)(end - first) : 0;
}

/* A tracker that has slipped onto the off-beat still bears out the grid. */
static double stray_s(double time_s, double grid_s, double period_s)
{
    double halves = (time_s - grid_s) / (period_s / 2);
    return fabs(halves - floor(halves + 0.5)) * period_s / 2;
}

double rp_tracked_gain(const rp_tracked_beats *tracked, double time_s, double period_s)
{
    float best = -INFINITY;
    for (int side = -1; side <= 1; side++) {
        float match = rp_groove_match(tracked->groove, &tracked->features->attack,
                                      time_s + side * RP_BEAT_RUN_SLACK_S, period_s);
        best = match > best ? match : best;
    }
    size_t nearest = rp_times_nearest(tracked->beats, time_s);
    bool agrees = stray_s(tracked->beats->at_s[nearest], time_s, period_s) < AGREEMENT_S;
    double own = tracked->match[nearest];
    if (!agrees)
        return best - GROW_SHARE * own - DISAGREEMENT_LOSS;
    return best - fmax(GROW_SHARE * own, own - GROW_ALLOWANCE) + AGREEMENT_GAIN;
}

bool rp_tracked_hears(const rp_tracked_beats *tracked, const rp_beat_run *run, double from_s, double to_s)
{
    rp_beat_run part = *run;
    rp_beat_run_cover(&part, from_s, to_s);
    double own = rp_tracked_match(tracked, rp_times_before(tracked->beats, from_s),
                                  rp_times_before(tracked->beats, to_s));
    return rp_beat_run_match(&part, tracked->groove, &tracked->features->attack) >
           fmax(HEARD_MATCH, HEARD_SHARE * own);
}

/* Whether the beats on both sides of this one go at another pace than the run: no late attack explains that.
 */
static bool changes_pace(const rp_times *beats, size_t beat, const rp_beat_run *run)
{
    size_t first = beat > PACE_BEATS ? beat - PACE_BEATS : 0;
    size_t last = beat + PACE_BEATS < beats->count ? beat + PACE_BEATS : beats->count - 1;
    double before_s = beats->at_s[beat] - beats->at_s[first] - (double)(beat - first) * run->period_s;
    double after_s = beats->at_s[last] - beats->at_s[beat] - (double)(last - beat) * run->period_s;
    return fmin(fabs(before_s), fabs(after_s)) > PACE_SLIP_S;
}

/* How firmly a tracked beat speaks against the run. */
static double objection_of(const rp_tracked_beats *tracked, size_t beat, const rp_beat_run *run,
                           double from_s, double to_s)
{
    const double time_s = tracked->beats->at_s[beat], around_s = HEARING_BEATS * run->period_s;
    const bool departs = changes_pace(tracked->beats, beat, run);
    double excess = departs ? PACE_OBJECTION : stray_s(time_s, run->start_s, run->period_s) / LOOSE_S - 1;
    bool is_syncopated = !departs && fabs(remainder(time_s - run->start_s, run->period_s / 4)) < SIXTEENTH_S;
    if (excess <= 0 || is_syncopated ||
        rp_tracked_hears(tracked, run, fmax(time_s - around_s, from_s), fmin(time_s + around_s, to_s)))
        return 0;
    double clarity = (tracked->match[beat] - FAINT_MATCH) / (CLEAR_MATCH - FAINT_MATCH);
    return rp_clamp(clarity, departs ? PACE_CLARITY : 0, 1) *
           rp_curve_peak(&tracked->features->beat, time_s, AGREEMENT_S) * fmin(excess, MOST_OBJECTION);
}

bool rp_tracked_allows(const rp_tracked_beats *tracked, const rp_beat_run *run, double from_s, double to_s)
{
    const double most = fmin(OVERRULED_SHARE * (double)run->count, MOST_OVERRULED);
    const size_t end = rp_times_before(tracked->beats, to_s);
    double objection = 0;
    for (size_t i = rp_times_before(tracked->beats, from_s); i < end && objection <= most; i++)
        objection = fmax(objection + objection_of(tracked, i, run, from_s, to_s) - TOLERATED_OBJECTION, 0);
    return objection <= most;
}

/* How well the beats keep to half beats of this period, from 0 to 1; and the time of one such. */
static double coherence(const rp_times *beats, double period_s, double *grid_s)
{
    double x = 0, y = 0, turn = 4 * M_PI / period_s;
    for (size_t i = 0; i < beats->count; i++) {
        x += cos(turn * beats->at_s[i]);
        y += sin(turn * beats->at_s[i]);
    }
    *grid_s = atan2(y, x) / turn;
    return hypot(x, y) / (double)beats->count;
}

bool rp_tracked_find_click(const rp_tracked_beats *tracked, double typical_bpm, rp_beat_run *run)
{
    const rp_times *beats = tracked->beats;
    const double count = (double)beats->count;
    double best = -1;
    for (int trial = -CLICK_TRIALS; trial <= CLICK_TRIALS; trial++) {
        double period_s = 60 / typical_bpm * (1 + trial / (TRIALS_PER_BEAT * count)), grid_s;
        double kept = coherence(beats, period_s, &grid_s);
        if (kept > best) {
            best = kept;
            *run = (rp_beat_run){grid_s, period_s, 0};
        }
    }
    double wander_s = fmin(CLICK_WANDER_S * sqrt(count), MOST_CLICK_WANDER_BEATS * run->period_s), near = 0;
    for (size_t i = 0; i < beats->count; i++)
        near += stray_s(beats->at_s[i], run->start_s, run->period_s) <= wander_s;
    rp_beat_run_cover(run, beats->at_s[0], beats->at_s[beats->count - 1]);
    return near >= CLICK_SHARE * count &&
           rp_tracked_allows(tracked, run, beats->at_s[0], beats->at_s[beats->count - 1]);
}

void rp_tracked_clear(rp_tracked_beats *tracked)
{
    free(tracked->match);
    *tracked = (rp_tracked_beats){0};
}
