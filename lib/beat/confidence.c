/* How far a tempo map can be trusted, as a whole and passage by passage. */
#include "beat/grid.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

#define PASSAGE_BEATS 16
#define MOST_CANDIDATES 4

static const double CLICK_ACCENT = 2.2;
static const double AUDIBLE_ACCENT = 1.2;
static const double OFF_BEAT_WEIGHT = 0.25;
static const double EVEN_ODDS_LEAD = 0.55; /* of the beats' probability over the off-beats' */
static const double LEAD_SCALE = 0.06;
static const double LEAST_SHARE = 0.005;
static const double ALIKE_CONFIDENCE = 0.15; /* neighbouring passages this close are one */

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
static double support(const rp_features *features, const rp_tempo_map *map, bool is_metronome,
                      beat_range beats)
{
    double accent = mean_peak(&features->accent, map, beats, 0);
    if (is_metronome)
        return rp_clamp(accent / CLICK_ACCENT, 0, 1);
    double lead = mean_peak(&features->beat, map, beats, 0) -
                  OFF_BEAT_WEIGHT * mean_peak(&features->beat, map, beats, 0.5);
    return rp_clamp(accent / AUDIBLE_ACCENT, 0, 1) / (1 + exp((EVEN_ODDS_LEAD - lead) / LEAD_SCALE));
}

/* A designer may count twice as fast as the model, and the grid is no worse for it. */
static double passage_confidence(const rp_features *features, const rp_tempo_map *map, const rp_grid *grid,
                                 long first, long end)
{
    double best = support(features, map, grid->is_metronome, (beat_range){first, end, 1});
    for (long skipped = 0; grid->is_tempo_settled && skipped < 2; skipped++)
        best = fmax(best, support(features, map, grid->is_metronome, (beat_range){first + skipped, end, 2}));
    return best;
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

static bool rate_passages(rp_analysis *analysis, const rp_tempo_map *map, const rp_features *features,
                          const rp_grid *grid, rp_error *err)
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
        analysis->confidence += passage.confidence * (passage.end_s - start_s) /
                                (features->last_sound_s - features->first_sound_s);
        start_s = passage.end_s;
        beat = next;
    }
    return true;
}

bool rp_confidence_assess(rp_analysis *analysis, const rp_tempo_map *map, const rp_grid *grid,
                          const rp_features *features, rp_error *err)
{
    const rp_hypotheses *hypotheses = &grid->hypotheses;
    analysis->has_confidence = true;
    if (!rate_passages(analysis, map, features, grid, err))
        return false;
    if (!grid->is_tempo_settled)
        analysis->confidence *= hypotheses->items[0].share;
    for (size_t i = 0; i < hypotheses->count && i < MOST_CANDIDATES; i++) {
        rp_tempo_candidate candidate = {.bpm = rp_round(hypotheses->items[i].bpm, 2),
                                        .score = hypotheses->items[i].share};
        if ((i < 2 || candidate.score >= LEAST_SHARE) && !RP_APPEND(&analysis->candidates, candidate, err))
            return false;
    }
    return true;
}
