#include "beat/hypothesis.h"

#include "base/memory.h"
#include "base/number.h"
#include "beat/bars.h"
#include "beat/track.h"

#include <math.h>
#include <string.h>

#define RANGE_SLACK 1.02

static const double SPEEDS[RP_MAX_HYPOTHESES] = {1, 2, 0.5, 1.5, 2.0 / 3, 3, 1.0 / 3, 4.0 / 3, 0.75};

static const double LIKELY_BPM = 120;
static const double DRUMS_PUNCH = 0.8;  /* with less, the likely tempo falls... */
static const double SOFT_SLOWING = 0.6; /* ...by this power of the shortfall */
static const double LEAST_PUNCH = 0.25;
static const double LEAST_PEAK = 0.1;
static const double FAINT_ACCENT = 0.1;
static const double MOST_ALTERNATION = 0.5;
static const double EIGHTHS_FROM_BPM = 110; /* alternation counts in full from half an octave above this... */
static const double SLOW_EIGHTHS_SHARE = 0.4; /* ...and this much at any tempo */

/* Log likelihoods. */
static const double F_MEASURE_WEIGHT = 13;
static const double ACCENT_WEIGHT = 6;
static const double ALTERNATION_WEIGHT = 14;
static const double BAR_WEIGHT = 3;
static const double PRIOR_WEIGHT = 2; /* for a squared octave from the likely tempo */
static const double TAP_WEIGHT = 200; /* for an octave from the tapped tempo */

static double mean_peak(const rp_curve *curve, const rp_times *beats)
{
    double sum = 0;
    for (size_t i = 0; i < beats->count; i++)
        sum += rp_curve_peak(curve, beats->at_s[i], RP_FEATURE_REACH_S);
    return sum / (double)beats->count;
}

/* The F-measure to be expected if the model's probabilities are true. */
static double expected_f_measure(const rp_hypothesis *hypothesis, const rp_features *features)
{
    double count = (double)hypothesis->beats.count, found = hypothesis->support * count, all = 0;
    const float *p = features->beat.values;
    for (size_t i = 1; i + 1 < features->beat.count; i++)
        all += p[i] > p[i - 1] && p[i] >= p[i + 1] && p[i] > LEAST_PEAK ? p[i] : 0;
    return 2 * found / (count + fmax(all, found));
}

/* How much harder the odd beats of a bar are struck than the even ones, above the bass, as a log ratio. Real
 * beats are alike, or have a snare on the even ones; strong and weak in turn are eighth notes. */
static double alternation(const rp_times *beats, const rp_bars *bars, const rp_features *features)
{
    double sums[2] = {1e-3, 1e-3}, counts[2] = {1e-3, 1e-3};
    for (size_t i = 0; i < beats->count; i++) {
        int parity = bars->places[i].position % 2;
        if (bars->places[i].meter % 2 == 0) {
            sums[parity] +=
                rp_curve_peak(&features->flux[RP_RANGE_MIDDLE], beats->at_s[i], RP_FEATURE_REACH_S) +
                rp_curve_peak(&features->flux[RP_RANGE_HIGH], beats->at_s[i], RP_FEATURE_REACH_S);
            counts[parity]++;
        }
    }
    return log(sums[0] / counts[0] / (sums[1] / counts[1])) * (counts[0] + counts[1]) / (double)beats->count;
}

/* The model alone leans to the faster hypothesis, whose added beats are weak and whose bars are unclear. */
static double score_hypothesis(const rp_hypothesis *hypothesis, const rp_bars *bars,
                               const rp_features *features)
{
    const rp_times *beats = &hypothesis->beats;
    double may_be_eighths = rp_clamp(2 * log2(hypothesis->bpm / EIGHTHS_FROM_BPM), SLOW_EIGHTHS_SHARE, 1);
    return F_MEASURE_WEIGHT * expected_f_measure(hypothesis, features) +
           ACCENT_WEIGHT * log(mean_peak(&features->accent, beats) + FAINT_ACCENT) -
           ALTERNATION_WEIGHT * may_be_eighths *
               rp_clamp(alternation(beats, bars, features), 0, MOST_ALTERNATION) +
           BAR_WEIGHT * bars->clarity;
}

static int compare_hypotheses(const void *left, const void *right)
{
    const rp_hypothesis *a = left, *b = right;
    return a->score != b->score ? rp_compare(b->score, a->score) : rp_compare(a->bpm, b->bpm);
}

static bool add_hypothesis(rp_hypotheses *hypotheses, const rp_features *features, const rp_curve *period_s,
                           double speed, rp_error *err)
{
    rp_hypothesis hypothesis = {.speed = speed};
    rp_bars bars = {0};
    bool ok = rp_track_beats(&hypothesis.beats, features, period_s, speed, err);
    if (ok && hypothesis.beats.count >= 2) {
        ok = rp_times_typical_bpm(&hypothesis.beats, &hypothesis.bpm, err) &&
             rp_bars_find(&bars, &hypothesis.beats, features, 0, false, err);
        if (ok) {
            hypothesis.support = mean_peak(&features->beat, &hypothesis.beats);
            hypothesis.score = score_hypothesis(&hypothesis, &bars, features);
            hypothesis.punch = mean_peak(&features->flux[RP_RANGE_LOW], &hypothesis.beats) +
                               mean_peak(&features->flux[RP_RANGE_HIGH], &hypothesis.beats);
            hypotheses->items[hypotheses->count++] = hypothesis;
            hypothesis = (rp_hypothesis){0};
        }
    }
    rp_times_clear(&hypothesis.beats);
    rp_bars_clear(&bars);
    return ok;
}

static double mean_bpm(const rp_curve *period_s)
{
    return 60 / rp_curve_mean(period_s, 0, INFINITY);
}

/* The tempo that was tapped, against that of a hypothesis over the same passage, in octaves. */
static double distance_from_taps(const rp_hypothesis *hypothesis, const rp_times *taps, double tapped_bpm)
{
    size_t middle = rp_times_nearest(&hypothesis->beats, taps->at_s[taps->count / 2]);
    return fabs(log2(tapped_bpm * rp_times_gap_s(&hypothesis->beats, middle) / 60));
}

/* People count soft music more slowly than music with drums. */
static void weigh_tempos(rp_hypotheses *hypotheses)
{
    double punch = LEAST_PUNCH;
    for (size_t i = 0; i < hypotheses->count; i++)
        punch = fmax(punch, hypotheses->items[i].punch);
    double likely_bpm = LIKELY_BPM * pow(fmin(punch / DRUMS_PUNCH, 1), SOFT_SLOWING);
    for (size_t i = 0; i < hypotheses->count; i++)
        hypotheses->items[i].score -= PRIOR_WEIGHT * pow(log2(hypotheses->items[i].bpm / likely_bpm), 2);
}

static void rank(rp_hypotheses *hypotheses, const rp_times *taps, double tapped_bpm)
{
    weigh_tempos(hypotheses);
    for (size_t i = 0; taps->count > 0 && i < hypotheses->count; i++)
        hypotheses->items[i].score -=
            TAP_WEIGHT * distance_from_taps(&hypotheses->items[i], taps, tapped_bpm);
    rp_sort(hypotheses->items, hypotheses->count, sizeof *hypotheses->items, compare_hypotheses);
    double total = 0;
    for (size_t i = 0; i < hypotheses->count; i++)
        total += exp(hypotheses->items[i].score - hypotheses->items[0].score);
    for (size_t i = 0; i < hypotheses->count; i++)
        hypotheses->items[i].share = exp(hypotheses->items[i].score - hypotheses->items[0].score) / total;
}

bool rp_bpm_in_range(double bpm, const rp_beat_config *config)
{
    return bpm * RANGE_SLACK >= config->min_bpm && bpm <= config->max_bpm * RANGE_SLACK;
}

bool rp_hypotheses_find(rp_hypotheses *out, const rp_features *features, const rp_beat_config *config,
                        rp_error *err)
{
    *out = (rp_hypotheses){0};
    const rp_times *taps = &(rp_times){(double *)config->taps_s, config->tap_count};
    double likely_bpm = rp_clamp(LIKELY_BPM, config->min_bpm, config->max_bpm);
    rp_period period;
    if ((taps->count > 0 && !rp_times_typical_bpm(taps, &likely_bpm, err)) ||
        !rp_period_find(&period, features, likely_bpm, err))
        return false;
    out->clarity = period.clarity;
    bool ok = true;
    for (size_t i = 0; ok && i < RP_MAX_HYPOTHESES; i++) {
        if (rp_bpm_in_range(SPEEDS[i] * mean_bpm(&period.length_s), config))
            ok = add_hypothesis(out, features, &period.length_s, SPEEDS[i], err);
    }
    rp_curve_clear(&period.length_s);
    if (ok)
        rank(out, taps, likely_bpm);
    else
        rp_hypotheses_clear(out);
    return ok;
}

void rp_hypotheses_prefer(rp_hypotheses *hypotheses, double factor)
{
    rp_hypothesis *items = hypotheses->items,
                  chosen = {.speed = items->speed * factor, .bpm = items->bpm * factor};
    size_t place = 0;
    while (place < hypotheses->count && fabs(items[place].speed - chosen.speed) > 1e-9)
        place++;
    if (place < hypotheses->count)
        chosen = items[place];
    else
        hypotheses->count++;
    memmove(items + 1, items, place * sizeof *items);
    items[0] = chosen;
}

void rp_hypotheses_clear(rp_hypotheses *hypotheses)
{
    for (size_t i = 0; i < hypotheses->count; i++)
        rp_times_clear(&hypotheses->items[i].beats);
    *hypotheses = (rp_hypotheses){0};
}
