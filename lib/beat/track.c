/* A Viterbi search over the time of a beat and its distance from the one before. Time is counted in steps
 * that stretch with the period, so the same few distances serve at every tempo. */
#include "beat/track.h"

#include "audio/rough_log.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

#define STEPS_PER_BEAT 48
#define MOST_GAPS 42
#define BATCH_STEPS 16  /* fewer than any gap, so that none depends on another */
#define MARGIN_STEPS 80 /* more than any gap */

static const double UNLIKELY_BEAT = 0.05;  /* keeps one silent beat from breaking the path */
static const double DOWNBEAT_PULL = 1;     /* a path through every other beat should keep the downbeats */
static const float CHANGE_COST = 0.8F;     /* a step between one gap and the next */
static const double STRAY_COST = 0.01;     /* a squared step from the period */
static const float JUMP_COST = 12;         /* any change at all */
static const double FAR_COST = 1.5;        /* a squared octave */
static const double WORTHWHILE_BEAT = 0.3; /* a probability */
static const double CLEAR_GAIN = 3;        /* beats */
static const double KEPT_SHARE = 0.2;      /* of the beats must stay near the tempo that was chosen */

/* The distances that a search may put between beats. */
typedef struct gap_range {
    int shortest, count;
    double most_stray_cost; /* but for FAR_COST */
} gap_range;

static const gap_range CLOSE_GAPS = {41, 16, INFINITY}, FREE_GAPS = {32, MOST_GAPS, 0.3};

typedef struct beat_search {
    gap_range gaps;
    float stray_costs[MOST_GAPS];
    rp_times steps;
    float *evidence;
    /* Of the best path that leaves a beat at each step by that gap. Zeros lie before the first step. */
    float *score[MOST_GAPS];
} beat_search;

static double step_after(const rp_curve *period_s, double speed, double time_s)
{
    long nearest = (long)(time_s * period_s->rate_hz + 0.5), last = (long)period_s->count - 1;
    return period_s->values[nearest < last ? nearest : last] * (1 / (speed * STEPS_PER_BEAT));
}

static bool lay_steps(rp_times *steps, const rp_features *features, const rp_curve *period_s, double speed,
                      rp_error *err)
{
    double shortest_s = INFINITY, start_s = features->first_sound_s - RP_BEAT_LEAD_S;
    for (size_t i = 0; i < period_s->count; i++)
        shortest_s = fmin(shortest_s, period_s->values[i] / (speed * STEPS_PER_BEAT));
    size_t capacity = (size_t)((features->last_sound_s - start_s) / shortest_s) + 2;
    if (!rp_times_init(steps, capacity, err))
        return false;
    double time_s = start_s;
    while (time_s < features->last_sound_s && steps->count < capacity) {
        steps->at_s[steps->count++] = time_s;
        time_s += step_after(period_s, speed, time_s);
    }
    return true;
}

/* Each beat is scored against the mean of its surroundings, so that more beats are no better than fewer. */
static void weigh_steps(beat_search *search, const rp_features *features)
{
    const size_t count = search->steps.count, radius = (size_t)2 * STEPS_PER_BEAT;
    float *logs = search->score[0]; /* free until the paths are found */
    for (size_t i = 0; i < count; i++) {
        double time_s = search->steps.at_s[i] > 0 ? search->steps.at_s[i] : 0;
        logs[i] = rp_rough_log((float)UNLIKELY_BEAT + rp_curve_at(&features->beat, time_s) +
                               (float)DOWNBEAT_PULL * rp_curve_at(&features->downbeat, time_s));
    }
    double sum = 0;
    for (size_t i = 0, first = 0, end = 0; i < count; i++) {
        for (; end < count && end <= i + radius; end++)
            sum += logs[end];
        for (; first + radius < i; first++)
            sum -= logs[first];
        search->evidence[i] = logs[i] - (float)(sum / (double)(end - first));
    }
}

/* Of the best path that reaches a beat at this step by this gap. */
static float arrival(const beat_search *search, long step, int gap)
{
    return search->score[gap][step - search->gaps.shortest - gap] + search->evidence[step] -
           search->stray_costs[gap];
}

static void allow_change(float *restrict scores, const float *restrict others, float cost)
{
    for (int i = 0; i < BATCH_STEPS; i++)
        scores[i] = others[i] - cost > scores[i] ? others[i] - cost : scores[i];
}

/* The cost of a change is linear up to that of a jump, so one sweep each way tries every pair of gaps. */
static void extend_paths(beat_search *search, long first)
{
    const int gaps = search->gaps.count;
    float best[MOST_GAPS][BATCH_STEPS], any[BATCH_STEPS];
    for (int i = 0; i < BATCH_STEPS; i++)
        any[i] = -INFINITY;
    for (int gap = 0; gap < gaps; gap++) {
        for (int i = 0; i < BATCH_STEPS; i++)
            best[gap][i] = arrival(search, first + i, gap);
        allow_change(any, best[gap], 0);
        if (gap > 0)
            allow_change(best[gap], best[gap - 1], CHANGE_COST);
    }
    for (int gap = gaps - 1; gap >= 0; gap--) {
        if (gap + 1 < gaps)
            allow_change(best[gap], best[gap + 1], CHANGE_COST);
        allow_change(best[gap], any, JUMP_COST);
        memcpy(search->score[gap] + first, best[gap], sizeof best[gap]);
    }
}

static int best_arrival(const beat_search *search, long step, int next_gap)
{
    int chosen = next_gap;
    float best = arrival(search, step, next_gap);
    for (int gap = 0; gap < search->gaps.count; gap++) {
        float score = arrival(search, step, gap) - fminf(CHANGE_COST * (float)abs(gap - next_gap), JUMP_COST);
        if (score > best) {
            best = score;
            chosen = gap;
        }
    }
    return chosen;
}

static void trace_back(rp_times *beats, const beat_search *search)
{
    long count = (long)search->steps.count, step = -1;
    int gap = 0;
    for (long last = count - 1; last >= 0 && last >= count - STEPS_PER_BEAT; last--) {
        for (int last_gap = 0; last_gap < search->gaps.count; last_gap++) {
            if (step < 0 || arrival(search, last, last_gap) > arrival(search, step, gap)) {
                step = last;
                gap = last_gap;
            }
        }
    }
    while (step >= 0) {
        beats->at_s[beats->count++] = search->steps.at_s[step];
        step -= search->gaps.shortest + gap;
        if (step >= 0)
            gap = best_arrival(search, step, gap);
    }
    for (size_t i = 0; i < beats->count / 2; i++) {
        double later_s = beats->at_s[i];
        beats->at_s[i] = beats->at_s[beats->count - 1 - i];
        beats->at_s[beats->count - 1 - i] = later_s;
    }
}

static float stray_cost(double gap_steps, gap_range gaps)
{
    double cost = STRAY_COST * pow(gap_steps - STEPS_PER_BEAT, 2), octaves = log2(gap_steps / STEPS_PER_BEAT);
    return (float)fmin(cost, gaps.most_stray_cost + FAR_COST * octaves * octaves);
}

static bool track(rp_times *out, const rp_features *features, const rp_curve *period_s, double speed,
                  gap_range gaps, rp_error *err)
{
    *out = (rp_times){0};
    beat_search search = {.gaps = gaps};
    if (!lay_steps(&search.steps, features, period_s, speed, err))
        return false;
    const size_t room = MARGIN_STEPS + search.steps.count + BATCH_STEPS;
    search.evidence = rp_alloc((size_t)search.gaps.count + 1, room * sizeof *search.evidence,
                               err); /* and the scores after it */
    bool ok =
        search.evidence && rp_times_init(out, search.steps.count / (size_t)search.gaps.shortest + 1, err);
    if (ok) {
        for (int gap = 0; gap < search.gaps.count; gap++) {
            search.score[gap] = search.evidence + (gap + 1) * room + MARGIN_STEPS;
            search.stray_costs[gap] = stray_cost(search.gaps.shortest + gap, gaps);
        }
        weigh_steps(&search, features);
        for (long first = 0; first < (long)search.steps.count; first += BATCH_STEPS)
            extend_paths(&search, first);
        trace_back(out, &search);
    }
    rp_times_clear(&search.steps);
    free(search.evidence);
    return ok;
}

bool rp_track_beats(rp_times *out, const rp_features *features, const rp_curve *period_s, double speed,
                    rp_error *err)
{
    return track(out, features, period_s, speed, CLOSE_GAPS, err);
}

/* How much more of the network's probability the beats gather than they waste. */
static double merit(const rp_times *beats, const rp_features *features)
{
    double sum = 0;
    for (size_t i = 0; i < beats->count; i++)
        sum += rp_curve_peak(&features->beat, beats->at_s[i], RP_FEATURE_REACH_S) - WORTHWHILE_BEAT;
    return sum;
}

bool rp_track_changes(rp_times *beats, double bpm, const rp_features *features, rp_error *err)
{
    float period_s = (float)(60 / bpm);
    rp_times other;
    if (!track(&other, features, &(rp_curve){&period_s, 1, 1}, 1, FREE_GAPS, err))
        return false;
    double kept = 0;
    for (size_t i = 0; i + 1 < other.count; i++)
        kept += fabs(rp_times_gap_s(&other, i) / period_s - 1) < 0.1;
    if (kept > KEPT_SHARE * (double)other.count &&
        merit(&other, features) > merit(beats, features) + CLEAR_GAIN * (1 - features->bareness)) {
        rp_times better = other;
        other = *beats;
        *beats = better;
    }
    rp_times_clear(&other);
    return true;
}
