/* How far a tempo map can be trusted, as a whole and passage by passage.
 *
 * It is right if the tempo is, the beats are on time and the bars start where they should: the confidence is
 * the product of those three chances. */
#include "beat/grid.h"

#include "base/memory.h"
#include "base/number.h"
#include "beat/run.h"

#include <math.h>

#define PASSAGE_BEATS 16
#define MOST_CANDIDATES 4

static const double AUDIBLE_ACCENT = 1.2;
static const double OFF_BEAT_WEIGHT = 0.25;
static const double EVEN_ODDS_LEAD = 0.55; /* of the beats' probability over the off-beats' */
static const double LEAD_SCALE = 0.06;
static const double LEAST_SHARE = 0.005;
static const double ALIKE_CONFIDENCE = 0.15; /* neighbouring passages this close are one */
static const double CLEAR_BEAT = 0.5;
static const double STRAY_BEATS = 0.1; /* from the nearest half beat */
static const double ON_GRID_ATTACK = 0.8;
static const double LIKELY_OFF_BEAT = 0.6; /* of the beats' probability */

/* Every `stride` beats from `first`, up to `end`. */
typedef struct beat_range {
    long first, end, stride;
} beat_range;

static double mean_peak(const rp_curve *curve, const rp_tempo_map *map, beat_range beats, double phase)
{
    double sum = 0, count = 0;
    for (long beat = beats.first; beat < beats.end; beat += beats.stride) {
        sum += rp_curve_peak(curve, rp_tempo_time_s(map, (double)beat + phase * (double)beats.stride),
                             RP_FEATURE_REACH_S);
        count++;
    }
    return count > 0 ? sum / count : 0;
}

/* The model carries a beat on through a rest, so something must also sound on it. */
static double support(const rp_features *features, const rp_tempo_map *map, beat_range beats)
{
    double accent = mean_peak(&features->accent, map, beats, 0);
    double lead = mean_peak(&features->beat, map, beats, 0) -
                  OFF_BEAT_WEIGHT * mean_peak(&features->beat, map, beats, 0.5);
    return rp_clamp(accent / AUDIBLE_ACCENT, 0, 1) / (1 + exp((EVEN_ODDS_LEAD - lead) / LEAD_SCALE));
}

/* A designer may count twice as fast as the model, and the grid is no worse for it. */
static double passage_confidence(const rp_features *features, const rp_tempo_map *map, const rp_grid *grid,
                                 long first, long end)
{
    double best = support(features, map, (beat_range){first, end, 1});
    for (long skipped = 0; grid->is_tempo_settled && skipped < 2; skipped++)
        best = fmax(best, support(features, map, (beat_range){first + skipped, end, 2}));
    return best;
}

/* Whether the passage has no attacks on the grid's beats and half beats. */
static bool is_loose(const rp_features *features, const rp_tempo_map *map, long first, long end)
{
    const rp_groove groove = rp_groove_plain();
    double best = -INFINITY;
    for (int side = -2; side <= 2; side++) {
        double sum = 0;
        for (long beat = first; beat < end; beat++) {
            double time_s = rp_tempo_time_s(map, (double)beat);
            sum += rp_groove_match(&groove, &features->attack, time_s + side * RP_BEAT_RUN_SLACK_S,
                                   rp_tempo_time_s(map, (double)beat + 1) - time_s);
        }
        best = fmax(best, sum / (double)(end - first));
    }
    return best < ON_GRID_ATTACK;
}

static bool add_passage(rp_analysis *analysis, rp_passage passage, rp_error *err)
{
    rp_passage *last =
        analysis->passages.count > 0 ? &analysis->passages.items[analysis->passages.count - 1] : NULL;
    if (!last || fabs(last->confidence - passage.confidence) > ALIKE_CONFIDENCE)
        return RP_APPEND(&analysis->passages, passage, err);
    last->confidence += (passage.confidence - last->confidence) * (passage.end_s - passage.start_s) /
                        (passage.end_s - last->start_s);
    last->end_s = passage.end_s;
    return true;
}

static bool rate_passages(rp_analysis *analysis, double *cues, const rp_tempo_map *map,
                          const rp_features *features, const rp_grid *grid, rp_error *err)
{
    long beat = lround(rp_tempo_beat(map, features->first_sound_s));
    const long end = (long)ceil(rp_tempo_beat(map, features->last_sound_s));
    for (double start_s = features->first_sound_s; beat < end && start_s < features->last_sound_s;) {
        /* Passages meet on multiples of PASSAGE_BEATS, and none is under half as long. */
        long next = (lround((double)beat / PASSAGE_BEATS) + 1) * PASSAGE_BEATS;
        next = next + PASSAGE_BEATS / 2 > end ? end : next;
        rp_passage passage = {.start_s = start_s,
                              .end_s =
                                  next == end ? features->last_sound_s : rp_tempo_time_s(map, (double)next),
                              .confidence = passage_confidence(features, map, grid, beat, next)};
        if (!add_passage(analysis, passage, err))
            return false;
        double share = (passage.end_s - start_s) / (features->last_sound_s - features->first_sound_s);
        cues[RP_LOCK_SUPPORT] += share * passage.confidence;
        cues[RP_LOCK_LOOSE] += share * is_loose(features, map, beat, next);
        start_s = passage.end_s;
        beat = next;
    }
    return true;
}

static double overruled_share(const rp_times *tracked, const rp_tempo_map *map, const rp_features *features)
{
    double missed = 0;
    for (size_t i = 0; i < tracked->count; i++) {
        missed += fabs(remainder(rp_tempo_beat(map, tracked->at_s[i]), 0.5)) > STRAY_BEATS &&
                  rp_curve_peak(&features->beat, tracked->at_s[i], RP_FEATURE_REACH_S) > CLEAR_BEAT;
    }
    return missed / (double)(tracked->count + 1);
}

static double chance(const double *cues, const double *weights, int count)
{
    return 1 / (1 + exp(-rp_cues_weigh(cues, weights, count)));
}

static bool may_be_off_beat(const rp_features *features, const rp_tempo_map *map)
{
    beat_range all = {lround(rp_tempo_beat(map, features->first_sound_s)),
                      lround(rp_tempo_beat(map, features->last_sound_s)), 1};
    return mean_peak(&features->beat, map, all, 0.5) >
           LIKELY_OFF_BEAT * mean_peak(&features->beat, map, all, 0);
}

/* The least sure passage; of several, the longest. */
static void doubt_passage(rp_doubt *doubt, const rp_analysis *analysis)
{
    double worst = -INFINITY;
    doubt->kind = RP_DOUBT_PASSAGE;
    for (size_t i = 0; i < analysis->passages.count; i++) {
        const rp_passage *passage = &analysis->passages.items[i];
        double weight = pow(1 - passage->confidence, 3) * (passage->end_s - passage->start_s);
        if (weight > worst) {
            worst = weight;
            doubt->from_s = passage->start_s;
            doubt->to_s = passage->end_s;
        }
    }
}

static bool add_candidates(rp_analysis *analysis, const rp_hypotheses *hypotheses, rp_error *err)
{
    for (size_t i = 0; i < hypotheses->count && i < MOST_CANDIDATES; i++) {
        rp_tempo_candidate candidate = {.bpm = rp_round(hypotheses->items[i].bpm, 2),
                                        .score = hypotheses->items[i].share};
        if ((i < 2 || candidate.score >= LEAST_SHARE) && !RP_APPEND(&analysis->candidates, candidate, err))
            return false;
    }
    return true;
}

bool rp_confidence_assess(rp_analysis *analysis, rp_doubt *doubt, const rp_tempo_map *map,
                          const rp_grid *grid, const rp_features *features, const rp_beat_config *config,
                          rp_error *err)
{
    const rp_hypothesis *taken = grid->hypotheses.items;
    *doubt = (rp_doubt){.downbeat_shift = grid->bars.rival_shift, .cues = {[RP_LOCK_ALWAYS] = 1}};
    double *cues = doubt->cues;
    if (!rate_passages(analysis, cues, map, features, grid, err) ||
        !add_candidates(analysis, &grid->hypotheses, err))
        return false;
    /* The weights know only grids that the tracker chose. A typed tempo is no surer than its passages. */
    const double most_lock = isnan(config->bpm) ? 1 : sqrt(cues[RP_LOCK_SUPPORT]);
    cues[RP_LOCK_SUPPORT] = log(cues[RP_LOCK_SUPPORT] + LEAST_SHARE);
    cues[RP_LOCK_LOOSE] = sqrt(cues[RP_LOCK_LOOSE]);
    cues[RP_LOCK_OVERRULED] = config->octaves < 0 ? 0 : sqrt(overruled_share(&taken->beats, map, features));
    cues[RP_LOCK_CHANGES] = grid->knots.count > 2;

    bool are_bars_settled =
        doubt->downbeat_shift == 0 || config->downbeat_shift != 0 || !isnan(config->offset_s);
    double tempo = grid->is_tempo_settled ? 1 : taken->share,
           lock = fmin(chance(cues, rp_lock_weights, RP_LOCK_CUES), most_lock);
    double bars = are_bars_settled ? 1 : chance(grid->bars.cues, rp_meter_weights, RP_METER_CUES);
    analysis->has_confidence = true;
    analysis->confidence = tempo * lock * bars;
    if (tempo < fmin(lock, bars))
        doubt->kind = RP_DOUBT_TEMPO;
    else if (bars < lock)
        doubt->kind = RP_DOUBT_BAR_LINE;
    else if (!config->off_beat && isnan(config->offset_s) && config->tap_count == 0 &&
             may_be_off_beat(features, map))
        doubt->kind = RP_DOUBT_PHASE;
    else
        doubt_passage(doubt, analysis);
    return true;
}
