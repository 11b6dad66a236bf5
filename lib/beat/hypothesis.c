#include "beat/hypothesis.h"

#include "base/memory.h"
#include "base/number.h"
#include "beat/track.h"

#include <math.h>
#include <string.h>

#define RANGE_SLACK 1.03

static const double SPEEDS[RP_MAX_HYPOTHESES] = {1, 2, 0.5, 1.5, 2.0 / 3, 3, 1.0 / 3, 4.0 / 3, 0.75};

static const double LIKELY_BPM = 120; /* where the search for the pace starts */
static const double BARE_WEIGHT = 30; /* the other cues speak of music: bare sounds are their own beats */
static const double TAP_WEIGHT = 200; /* log odds for an octave from the tapped tempo */

static int compare_hypotheses(const void *left, const void *right)
{
    const rp_hypothesis *a = left, *b = right;
    return a->score != b->score ? rp_compare(b->score, a->score) : rp_compare(a->bpm, b->bpm);
}

static bool add_hypothesis(rp_hypotheses *hypotheses, const rp_features *features, const rp_curve *period_s,
                           double speed, rp_error *err)
{
    rp_hypothesis *added = &hypotheses->items[hypotheses->count];
    *added = (rp_hypothesis){.speed = speed};
    if (!rp_track_beats(&added->beats, features, period_s, speed, err))
        return false;
    if (added->beats.count < 2) {
        rp_times_clear(&added->beats);
        return true;
    }
    hypotheses->count++;
    return rp_times_typical_bpm(&added->beats, &added->bpm, err);
}

static bool find_median_bpm(double *bpm, const rp_curve *period_s, rp_error *err)
{
    double *periods_s = rp_alloc(period_s->count, sizeof *periods_s, err);
    if (!periods_s)
        return false;
    for (size_t i = 0; i < period_s->count; i++)
        periods_s[i] = period_s->values[i];
    *bpm = 60 / rp_quantile(periods_s, period_s->count, 0.5);
    free(periods_s);
    return true;
}

/* The tempo that was tapped, against that of a hypothesis over the same passage, in octaves. */
static double distance_from_taps(const rp_hypothesis *hypothesis, const rp_times *taps, double tapped_bpm)
{
    size_t middle = rp_times_nearest(&hypothesis->beats, taps->at_s[taps->count / 2]);
    return fabs(log2(tapped_bpm * rp_times_gap_s(&hypothesis->beats, middle) / 60));
}

static void rank(rp_hypotheses *hypotheses, double bareness, const rp_times *taps, double tapped_bpm)
{
    for (rp_hypothesis *item = hypotheses->items; item < hypotheses->items + hypotheses->count; item++) {
        item->score = (1 - bareness) * rp_cues_weigh(item->cues, rp_tempo_weights, RP_TEMPO_CUES) +
                      bareness * BARE_WEIGHT * item->cues[RP_TEMPO_BEATS];
        if (taps->count > 0)
            item->score -= TAP_WEIGHT * distance_from_taps(item, taps, tapped_bpm);
    }
    rp_sort(hypotheses->items, hypotheses->count, sizeof *hypotheses->items, compare_hypotheses);
    double total = 0;
    for (size_t i = 0; i < hypotheses->count; i++)
        total += exp(hypotheses->items[i].score - hypotheses->items[0].score);
    for (size_t i = 0; i < hypotheses->count; i++)
        hypotheses->items[i].share = exp(hypotheses->items[i].score - hypotheses->items[0].score) / total;
}

/* Allows for a tempo that is not exact yet. */
static bool is_in_range(double bpm, const rp_beat_config *config)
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
    double bpm;
    bool ok = find_median_bpm(&bpm, &period.length_s, err);
    for (size_t i = 0; ok && i < RP_MAX_HYPOTHESES; i++) {
        if (is_in_range(SPEEDS[i] * bpm, config))
            ok = add_hypothesis(out, features, &period.length_s, SPEEDS[i], err);
    }
    rp_curve_clear(&period.length_s);
    ok = ok && rp_hypotheses_measure(out, features, err);
    if (ok)
        rank(out, features->bareness, taps, likely_bpm);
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
