/* Onsets are folded at the length of a beat, and the fold is scored against a pattern of where in a beat
 * music tends to strike. */
#include "sync/fit.h"

#include "base/number.h"

#include <math.h>

enum { BINS = 96, LEAST_ONSETS = 12, TIME_BINS = 501 };

static const double EXCERPT_S = 20;       /* on which every tempo is tried */
static const double LEAST_SPREAD_S = 0.1; /* of the onsets, for them to show a tempo */
static const double NEAR_RATIO = 1.02;
static const double MOST_RATIO = 1.42; /* either way: between them, an octave */
static const double NEAR_BONUS = 0.25;
static const double HIGH_BAND_WEIGHT = 0.5; /* hi-hats often strike between the beats */
static const double OTHER_LENGTH_S = 2, OTHER_TEMPO = 0.002;
static const double TIME_REACH_S = 0.5, TIME_BIN_S = 0.002;

static const struct stroke {
    int bin;
    double weight;
} PATTERN[] = {{0, 1},          {BINS / 2, 0.55},   {BINS / 4, 0.3}, {3 * BINS / 4, 0.3},
               {BINS / 3, 0.2}, {2 * BINS / 3, 0.3}};

typedef struct onsets {
    const rp_onset *first, *end;
} onsets;

/* A steady pulse with a beat at phase_s. */
typedef struct pulse {
    double period_s, phase_s;
    double merit; /* in standard deviations of chance */
} pulse;

double rp_fit_time_s(rp_fit fit, double time_s)
{
    return fit.offset_s + fit.ratio * time_s;
}

bool rp_fit_says_other_song(rp_fit fit, const rp_recording *old, double duration_s)
{
    return old->sha256.hex[0] && old->duration_s > 0 &&
           fabs(duration_s - fit.ratio * old->duration_s) > OTHER_LENGTH_S &&
           (!fit.has_pulse || fabs(fit.ratio - 1) > OTHER_TEMPO);
}

bool rp_fit_is_steady(const rp_tempo_map *map)
{
    for (size_t i = 0; i < map->count; i++) {
        const rp_tempo_segment *segment = &map->items[i];
        if (segment->bpm != map->items[0].bpm || rp_tempo_interrupts(segment))
            return false;
    }
    return map->count > 0;
}

double rp_fit_weight(const rp_onset *onset)
{
    return (0.1 + onset->strength) * (onset->band == RP_BAND_HIGH ? HIGH_BAND_WEIGHT : 1);
}

static double nearness(double distance, double blur)
{
    return fmax(0, 1 - fabs(distance) / blur);
}

/* Sums what onsets earn, against what they would earn if they fell at random. */
typedef struct score {
    double excess, variance;
} score;

static void add_score(score *total, double weight, double earned, double blur_beats)
{
    double mean = 0, mean_square = 0;
    for (size_t i = 0; i < RP_COUNT(PATTERN); i++) {
        mean += PATTERN[i].weight * blur_beats;
        mean_square += PATTERN[i].weight * PATTERN[i].weight * blur_beats * 2 / 3;
    }
    total->excess += weight * (earned - mean);
    total->variance += weight * weight * fmax(mean_square - mean * mean, mean_square / 4);
}

/* The line of the pattern that is nearest to a beat: its weight, and how far the beat is past it. */
static double nearest_stroke(double beat, double *past_beats)
{
    double fraction = beat - floor(beat), weight = PATTERN[0].weight;
    *past_beats = fraction - 1;
    for (size_t i = 0; i < RP_COUNT(PATTERN); i++) {
        double past = fraction - (double)PATTERN[i].bin / BINS;
        if (fabs(past) < fabs(*past_beats)) {
            *past_beats = past;
            weight = PATTERN[i].weight;
        }
    }
    return weight;
}

/* The beats since bars last started anew, of the moment that the fit lays on a time of the sound. */
static double beat_of(const rp_tempo_map *map, rp_fit fit, double time_s, double *period_s)
{
    double beat = rp_tempo_beat(map, (time_s - fit.offset_s) / fit.ratio);
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, beat);
    *period_s = fit.ratio * 60 / segment->bpm;
    return beat - segment->grid_beat;
}

rp_onset_fit rp_fit_onset(const rp_tempo_map *map, rp_fit fit, const rp_onset *onset, double blur_s)
{
    double period_s, past_beats,
        weight = rp_fit_weight(onset),
        line = nearest_stroke(beat_of(map, fit, onset->time_s, &period_s), &past_beats);
    double blur_beats = fmin(blur_s / period_s, 1.0 / 12), earned = line * nearness(past_beats, blur_beats);
    score one = {0};
    add_score(&one, weight, earned, blur_beats);
    return (rp_onset_fit){weight, one.excess, one.variance, past_beats * period_s, weight * earned};
}

static double merit_of(const rp_tempo_map *map, rp_fit fit, onsets all, double blur_s)
{
    score total = {0};
    for (const rp_onset *onset = all.first; onset < all.end; onset++) {
        rp_onset_fit falls = rp_fit_onset(map, fit, onset, blur_s);
        total.excess += falls.excess;
        total.variance += falls.variance;
    }
    return total.excess / sqrt(total.variance);
}

rp_fit rp_fit_residue(const rp_tempo_map *map, rp_fit fit, const rp_onset *first, size_t count, double from_s,
                      double to_s, double blur_s)
{
    double sum = 0, time = 0, error = 0, time_time = 0, time_error = 0;
    for (const rp_onset *onset = first; onset < first + count; onset++) {
        rp_onset_fit falls = rp_fit_onset(map, fit, onset, blur_s);
        double time_s = rp_clamp((onset->time_s - fit.offset_s) / fit.ratio, from_s, to_s);
        sum += falls.pull;
        time += falls.pull * time_s;
        error += falls.pull * falls.late_s;
        time_time += falls.pull * time_s * time_s;
        time_error += falls.pull * time_s * falls.late_s;
    }
    if (sum <= 0)
        return (rp_fit){.ratio = 1};
    double spread = time_time - time * time / sum;
    double slope =
        spread < LEAST_SPREAD_S * LEAST_SPREAD_S * sum ? 0 : (time_error - time * error / sum) / spread;
    return (rp_fit){.ratio = 1 + slope, .offset_s = (error - slope * time) / sum};
}

static rp_fit polish(const rp_tempo_map *map, rp_fit fit, onsets all, bool keep_ratio)
{
    double reach_s = keep_ratio ? 0 : INFINITY;
    for (int round = 0; round < 4; round++) {
        rp_fit rest = rp_fit_residue(map, fit, all.first, (size_t)(all.end - all.first), -reach_s, reach_s,
                                     RP_FIT_BLUR_S);
        fit.ratio += rest.ratio - 1;
        fit.offset_s += rest.offset_s;
    }
    return fit;
}

/* The best phase for a period. */
static pulse fold(onsets all, double period_s, double blur_s)
{
    float bins[3 * BINS] = {0}, blurred[2 * BINS];
    double weights = 0, squares = 0, rate_hz = 1 / period_s;
    for (const rp_onset *onset = all.first; onset < all.end; onset++) {
        double beats = (onset->time_s - all.first->time_s) * rate_hz, weight = rp_fit_weight(onset);
        bins[BINS + (int64_t)(beats * BINS + 0.5) % BINS] += (float)weight;
        weights += weight;
        squares += weight * weight;
    }
    for (int i = 0; i < BINS; i++)
        bins[i] = bins[2 * BINS + i] = bins[BINS + i];
    int blur_bins = (int)rp_clamp(round(blur_s * rate_hz * BINS), 2, BINS / 12.0);
    float sums[BINS] = {0}, totals[BINS] = {0};
    for (int step = 1 - blur_bins; step < blur_bins; step++) {
        float share = (float)nearness(step, blur_bins);
        for (int i = 0; i < BINS; i++)
            sums[i] += share * bins[BINS + i + step];
    }
    for (int i = 0; i < BINS; i++)
        blurred[i] = blurred[BINS + i] = sums[i];
    for (size_t stroke = 0; stroke < RP_COUNT(PATTERN); stroke++) {
        for (int i = 0; i < BINS; i++)
            totals[i] += (float)PATTERN[stroke].weight * blurred[i + PATTERN[stroke].bin];
    }
    int best = 0;
    for (int i = 0; i < BINS; i++)
        best = totals[i] > totals[best] ? i : best;
    score one = {0};
    add_score(&one, 1, totals[best] / weights, (double)blur_bins / BINS);
    return (pulse){period_s, all.first->time_s + period_s * best / BINS,
                   one.excess * weights / sqrt(one.variance * squares)};
}

static double span_s(onsets all)
{
    return fmax(all.end[-1].time_s - all.first->time_s, 1);
}

/* Tries periods within a factor of this one, so close together that none can slip between them. */
static pulse sweep(onsets all, double period_s, double factor, double blur_s)
{
    double step = blur_s / span_s(all);
    pulse best = fold(all, period_s, blur_s);
    for (int i = 1; i <= (int)ceil(log(factor) / step); i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            pulse tried = fold(all, period_s * exp(sign * i * step), blur_s);
            best = tried.merit > best.merit ? tried : best;
        }
    }
    return best;
}

static onsets middle_of(onsets all, double length_s)
{
    const rp_onset *middle = all.first + (all.end - all.first) / 2;
    onsets part = {middle - LEAST_ONSETS / 2, middle + LEAST_ONSETS / 2};
    while (part.first > all.first && part.first[-1].time_s > middle->time_s - length_s / 2)
        part.first--;
    while (part.end < all.end && part.end->time_s < middle->time_s + length_s / 2)
        part.end++;
    return part;
}

/* Finds the tempo on an excerpt, then narrows it on ever more of the song. */
static pulse find_pulse(onsets all, double period_s, double factor)
{
    double length_s = EXCERPT_S;
    onsets part = middle_of(all, length_s);
    pulse found =
        sweep(part, period_s, fmin(factor, exp(400 * RP_FIT_WIDE_BLUR_S / span_s(part))), RP_FIT_WIDE_BLUR_S);
    for (bool is_whole = false; !is_whole;) {
        double doubt = exp(2 * RP_FIT_WIDE_BLUR_S / fmax(span_s(part), length_s));
        length_s *= 3;
        part = middle_of(all, length_s);
        is_whole = part.first == all.first && part.end == all.end;
        found =
            sweep(part, found.period_s, fmin(doubt, exp(40 * RP_FIT_BLUR_S / span_s(part))), RP_FIT_BLUR_S);
    }
    return found;
}

/* From 0 to 1. Passages start on the bar lines that rp-beats heard. */
static double heard_share(const rp_tempo_map *map, rp_fit fit, const rp_analysis *analysis)
{
    double share = 0;
    for (size_t i = 1; i < analysis->passages.count; i++) {
        const rp_passage *passage = &analysis->passages.items[i];
        double period_s, beat = beat_of(map, fit, passage->start_s, &period_s);
        if (fabs(remainder(beat, 1)) * period_s < RP_FIT_WIDE_BLUR_S)
            share +=
                fmax(passage->confidence, passage[-1].confidence) / (double)(analysis->passages.count - 1);
    }
    return share;
}

/* Onsets alone tell poorly which quarter of a beat is the beat, so the one that beat 0 is near, and the one
 * that was heard, have the benefit of the doubt. */
static rp_fit nearest_reading(const rp_tempo_map *map, rp_fit fit, const rp_analysis *analysis, onsets all)
{
    double zero_s = rp_tempo_time_s(map, 0), period_s = fit.ratio * 60 / rp_tempo_segment_at(map, 0)->bpm,
           best_merit = -INFINITY;
    rp_fit best = fit;
    for (int quarter = 0; quarter < 4; quarter++) {
        double moved_s = remainder(rp_fit_time_s(fit, zero_s) + quarter * period_s / 4 - zero_s, period_s);
        rp_fit tried = {.ratio = fit.ratio, .offset_s = zero_s + moved_s - fit.ratio * zero_s};
        double merit = merit_of(map, tried, all, RP_FIT_BLUR_S) *
                       (1 + NEAR_BONUS * (nearness(moved_s, period_s / 2) + nearness(moved_s, RP_FIT_BLUR_S) +
                                          2 * heard_share(map, tried, analysis)));
        best = merit > best_merit ? tried : best;
        best_merit = fmax(merit, best_merit);
    }
    return best;
}

static rp_fit fit_of_pulse(const rp_tempo_map *map, pulse found)
{
    double ratio = found.period_s * map->items[0].bpm / 60;
    return (rp_fit){.ratio = ratio,
                    .offset_s = found.phase_s - ratio * rp_tempo_time_s(map, rp_tempo_snap(map, 0, 1))};
}

/* The centre of the tallest heap of votes. Of two that are alike, the smaller shift wins. */
static double peak_shift_s(const double *votes)
{
    enum { RADIUS = 3 };
    double best = 0, best_s = 0;
    for (int centre = RADIUS; centre < TIME_BINS - RADIUS; centre++) {
        double sum = 0, moment = 0;
        for (int i = centre - RADIUS; i <= centre + RADIUS; i++) {
            sum += votes[i];
            moment += votes[i] * (i * TIME_BIN_S - TIME_REACH_S);
        }
        double height = sum > 0 ? sum * (1 - 0.2 * fabs(moment / sum)) : 0;
        best_s = height > best ? moment / sum : best_s;
        best = fmax(best, height);
    }
    return best_s;
}

/* Onsets vote for the shifts, of up to half a beat, that would put them on a line. */
static rp_fit find_shift(const rp_tempo_map *map, onsets all)
{
    double votes[TIME_BINS] = {0};
    for (const rp_onset *onset = all.first; onset < all.end; onset++) {
        double period_s, beat = beat_of(map, (rp_fit){.ratio = 1}, onset->time_s, &period_s);
        for (size_t i = 0; i < RP_COUNT(PATTERN); i++) {
            double shift_s = remainder(beat - (double)PATTERN[i].bin / BINS, 1) * period_s;
            if (fabs(shift_s) < TIME_REACH_S)
                votes[lround((shift_s + TIME_REACH_S) / TIME_BIN_S)] +=
                    rp_fit_weight(onset) * PATTERN[i].weight;
        }
    }
    return (rp_fit){.ratio = 1, .offset_s = peak_shift_s(votes)};
}

/* rp-beats heard this tempo itself, so a far one is another reading of the music and no correction. */
static bool is_heard_tempo(const rp_analysis *analysis, double bpm)
{
    return analysis->candidates.count > 0 &&
           fabs(remainder(log2(bpm / analysis->candidates.items[0].bpm), 1)) < 0.02;
}

static pulse find_far_pulse(onsets all, const rp_analysis *analysis, double bpm)
{
    pulse heard = {0};
    if (analysis->candidates.count > 0)
        heard = find_pulse(all, 60 / analysis->candidates.items[0].bpm, NEAR_RATIO);
    return heard.merit > RP_FIT_CLEAR_CHANCES ? heard : find_pulse(all, 60 / bpm, MOST_RATIO);
}

static rp_fit best_fit(const rp_tempo_map *map, const rp_analysis *analysis, onsets all)
{
    rp_fit shifted = polish(map, find_shift(map, all), all, true);
    if (!rp_fit_is_steady(map))
        return shifted;
    double bpm = map->items[0].bpm, shifted_merit = merit_of(map, shifted, all, RP_FIT_BLUR_S);
    pulse found = find_pulse(all, 60 / bpm, NEAR_RATIO);
    /* Even if the map fits fairly: one at 15/16 of the tempo meets the music every bar. */
    if (!is_heard_tempo(analysis, bpm)) {
        pulse far = find_far_pulse(all, analysis, bpm);
        found = far.merit > 1.1 * found.merit ? far : found;
    }
    rp_fit scaled = polish(map, fit_of_pulse(map, found), all, false);
    return 0.9 * merit_of(map, scaled, all, RP_FIT_BLUR_S) > shifted_merit ? scaled : shifted;
}

rp_fit rp_fit_tempo(const rp_tempo_map *map, const rp_analysis *analysis)
{
    rp_fit own = {.ratio = 1};
    if (map->count == 0 || analysis->onsets.count < LEAST_ONSETS)
        return own;
    onsets all = {analysis->onsets.items, analysis->onsets.items + analysis->onsets.count};
    double own_merit = merit_of(map, own, all, RP_FIT_BLUR_S);
    rp_fit best = best_fit(map, analysis, all);
    double best_merit = merit_of(map, best, all, RP_FIT_BLUR_S);
    own.has_pulse = own_merit > RP_FIT_FAIR_CHANCES;
    if (!(best_merit > RP_FIT_CLEAR_CHANCES && own_merit < RP_FIT_WRONG_SHARE * best_merit))
        return own;
    best = rp_fit_is_steady(map) ? nearest_reading(map, best, analysis, all) : best;
    best.is_wrong = best.has_pulse = true;
    return best;
}

rp_fit rp_fit_times(const double *times_s, size_t count, const rp_analysis *analysis)
{
    double votes[TIME_BINS] = {0};
    const rp_onset *from = analysis->onsets.items, *end = from + analysis->onsets.count;
    for (size_t i = 0; i < count; i++) {
        while (from < end && from->time_s <= times_s[i] - TIME_REACH_S)
            from++;
        for (const rp_onset *onset = from;
             onset < end && onset < from + TIME_BINS && onset->time_s < times_s[i] + TIME_REACH_S; onset++)
            votes[lround((onset->time_s - times_s[i] + TIME_REACH_S) / TIME_BIN_S)] += rp_fit_weight(onset);
    }
    rp_fit fit = {.ratio = 1, .offset_s = peak_shift_s(votes)};
    size_t hits = 0, own_hits = 0;
    for (size_t i = 0; i < count; i++) {
        double moved_s = times_s[i] + fit.offset_s;
        hits += fabs(rp_analysis_nearest_onset(analysis, moved_s)->time_s - moved_s) < RP_FIT_BLUR_S;
        own_hits +=
            fabs(rp_analysis_nearest_onset(analysis, times_s[i])->time_s - times_s[i]) < RP_FIT_BLUR_S / 2;
    }
    fit.is_wrong = fit.has_pulse =
        count >= LEAST_ONSETS && 3 * hits > 2 * count && (double)own_hits < RP_FIT_WRONG_SHARE * (double)hits;
    return fit.is_wrong ? fit : (rp_fit){.ratio = 1, .has_pulse = 2 * own_hits > count};
}
