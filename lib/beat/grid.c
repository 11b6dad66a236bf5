#include "beat/grid.h"

#include "base/memory.h"
#include "base/number.h"
#include "beat/features.h"
#include "beat/knots.h"
#include "beat/prior_grid.h"
#include "beat/run.h"
#include "beat/steady.h"
#include "beat/track.h"

#include <math.h>

#define FEWEST_BEATS 4
#define LATE_TAP_S 2

/* Chance alone gives a clarity that falls with the square root of the length. */
static const double LEAST_CLARITY = 0.045;
static const double CHANCE_CLARITY = 0.16;
static const double CLEAR_SUPPORT = 0.55; /* the model gives noise and rain under 0.45 */
static const double FEWEST_ONSETS_HZ = 0.1;

/* Soft or loose playing hardly repeats, but the model follows it. The frames of a low, steady buzz can
 * flicker in time, so a pulse needs onsets too. */
static bool has_pulse(const rp_features *features, const rp_hypotheses *hypotheses, size_t onset_count)
{
    double length_s = features->last_sound_s - features->first_sound_s;
    bool repeats = hypotheses->clarity > LEAST_CLARITY + CHANCE_CLARITY / sqrt(length_s);
    return (repeats || hypotheses->items[0].support > CLEAR_SUPPORT) &&
           (double)onset_count >= fmax(FEWEST_BEATS, FEWEST_ONSETS_HZ * length_s);
}

static bool lay_given_tempo(rp_times *beats, const rp_features *features, const rp_beat_config *config,
                            rp_error *err)
{
    rp_beat_run run = {isnan(config->offset_s) ? features->first_sound_s : config->offset_s, 60 / config->bpm,
                       0};
    if (isnan(config->offset_s)) {
        rp_beat_run_cover(&run, features->first_sound_s - RP_BEAT_LEAD_S, features->last_sound_s);
        rp_beat_run_find_phase(&run, features);
    }
    rp_beat_run_cover(&run, features->first_sound_s - RP_BEAT_LEAD_S, features->last_sound_s);
    long count = run.count > FEWEST_BEATS ? run.count : FEWEST_BEATS;
    if (!rp_times_init(beats, (size_t)count, err))
        return false;
    for (long beat = 0; beat < count; beat++)
        beats->at_s[beats->count++] = rp_beat_run_time_s(&run, beat);
    return true;
}

static bool find_beats(rp_grid *grid, const rp_features *features, const rp_analysis *heard,
                       const rp_beat_config *config, rp_error *err)
{
    if (features->last_sound_s <= features->first_sound_s)
        return rp_fail(err, "it is silent, so it has no tempo; give one with --bpm");
    if (!rp_hypotheses_find(&grid->hypotheses, features, config, err))
        return false;
    rp_times *rough = &grid->hypotheses.items[0].beats;
    if (grid->hypotheses.count > 0 && config->tap_count == 0 &&
        !has_pulse(features, &grid->hypotheses, heard->onsets.count))
        return rp_fail(err, "found no pulse in the sound; give a tempo with --bpm, or --bpm 0 for none");
    if (rough->count < FEWEST_BEATS) {
        return rp_fail(err, "found no pulse from %s to %s BPM; widen the range, or give a tempo with --bpm",
                       rp_decimal(config->min_bpm, 3).text, rp_decimal(config->max_bpm, 3).text);
    }
    if (!rp_track_changes(rough, grid->hypotheses.items[0].bpm, features, err))
        return false;
    grid->beats = (rp_times){rp_duplicate(rough->at_s, rough->count, sizeof *rough->at_s, err), rough->count};
    rp_groove groove;
    double bpm;
    if (!grid->beats.at_s || !rp_align_beats(&grid->beats, &groove, &features->attack, err) ||
        !rp_steady_beats(&grid->beats, &groove, features, err) ||
        !rp_times_typical_bpm(&grid->beats, &bpm, err))
        return false;
    for (size_t i = 0; i < grid->hypotheses.count; i++)
        grid->hypotheses.items[i].bpm =
            bpm * grid->hypotheses.items[i].speed / grid->hypotheses.items[0].speed;
    return true;
}

/* Replaces the beats with those at first, first + stride, first + 2 * stride... on the present count. */
static bool recount(rp_times *beats, double first, double stride, rp_error *err)
{
    size_t count = (size_t)fmax(((double)beats->count - 1 - first) / stride + 1, 2);
    rp_times recounted;
    if (!rp_times_init(&recounted, count, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        double place = first + (double)i * stride, whole = fmin(floor(place), (double)beats->count - 1);
        recounted.at_s[recounted.count++] =
            beats->at_s[(size_t)whole] + (place - whole) * rp_times_gap_s(beats, (size_t)whole);
    }
    rp_times_clear(beats);
    *beats = recounted;
    return true;
}

/* Keeps every other beat: those that open the most bars. */
static bool halve(rp_grid *grid, const rp_features *features, rp_error *err)
{
    rp_bars bars;
    if (!rp_bars_find(&bars, &grid->beats, features, 0, err))
        return false;
    size_t downbeats[2] = {0};
    for (size_t i = 0; i < grid->beats.count; i++)
        downbeats[i % 2] += bars.places[i].position == 0;
    rp_bars_clear(&bars);
    return recount(&grid->beats, downbeats[1] > downbeats[0], 2, err);
}

static bool taps_fall_between(const rp_times *beats, const rp_beat_config *config)
{
    double agreement = 0;
    for (size_t i = 0; i < config->tap_count; i++) {
        size_t nearest = rp_times_nearest(beats, config->taps_s[i]);
        agreement +=
            cos(2 * M_PI * (config->taps_s[i] - beats->at_s[nearest]) / rp_times_gap_s(beats, nearest));
    }
    return agreement < 0;
}

static bool correct(rp_grid *grid, const rp_features *features, const rp_beat_config *config, rp_error *err)
{
    rp_times *beats = &grid->beats;
    if (config->octaves != 0 && grid->hypotheses.count > 0)
        rp_hypotheses_prefer(&grid->hypotheses, exp2(config->octaves));
    return (!taps_fall_between(beats, config) || recount(beats, 0.5, 1, err)) &&
           (config->octaves <= 0 || recount(beats, 0, 0.5, err)) &&
           (config->octaves >= 0 || halve(grid, features, err)) &&
           (!config->off_beat || recount(beats, 0.5, 1, err));
}

static void straighten(rp_times *beats, const rp_knots *knots)
{
    for (const rp_knot *knot = knots->items; knot + 1 < knots->items + knots->count; knot++) {
        double period_s = (knot[1].time_s - knot->time_s) / (double)(knot[1].beat - knot->beat);
        for (size_t beat = knot->beat; beat <= knot[1].beat; beat++)
            beats->at_s[beat] = knot->time_s + (double)(beat - knot->beat) * period_s;
    }
}

static bool find_anew(rp_grid *grid, const rp_features *features, const rp_analysis *heard,
                      const rp_tempo_map *prior, const rp_beat_config *config, rp_error *err)
{
    bool ok = (isnan(config->bpm) ? find_beats(grid, features, heard, config, err)
                                  : lay_given_tempo(&grid->beats, features, config, err)) &&
              correct(grid, features, config, err) && rp_knots_fit(&grid->knots, &grid->beats, err);
    if (!ok)
        return false;
    if (isnan(config->bpm))
        rp_round_tempos(&grid->knots, &features->attack);
    straighten(&grid->beats, &grid->knots);
    if (isnan(config->offset_s) && rp_prior_grid_adopt(&grid->beats, prior, config->bpm)) {
        rp_knots_clear(&grid->knots);
        ok = rp_knots_trace(&grid->knots, &grid->beats, err);
    }
    return ok && rp_bars_find(&grid->bars, &grid->beats, features, config->meter, err);
}

static bool correct_prior(rp_grid *grid, const rp_features *features, const rp_tempo_map *prior,
                          const rp_beat_config *config, rp_error *err)
{
    grid->is_tempo_settled = true;
    return rp_prior_grid_correct(&grid->beats, &grid->bars, prior, features, config, err) &&
           rp_knots_trace(&grid->knots, &grid->beats, err);
}

bool rp_grid_find(rp_grid *grid, const rp_features *features, const rp_analysis *heard,
                  const rp_tempo_map *prior, const rp_beat_config *config, rp_error *err)
{
    *grid =
        (rp_grid){.is_tempo_settled = !isnan(config->bpm) || config->octaves != 0 || config->tap_count > 0};
    if (config->tap_count > 0 &&
        config->taps_s[config->tap_count - 1] > features->last_sound_s + LATE_TAP_S) {
        return rp_fail(err, "the taps go on to %s s, but the sound ends at %s s",
                       rp_decimal(config->taps_s[config->tap_count - 1], 1).text,
                       rp_decimal(features->last_sound_s, 1).text);
    }
    bool ok = rp_prior_grid_is_corrected(prior, config)
                  ? correct_prior(grid, features, prior, config, err)
                  : find_anew(grid, features, heard, prior, config, err);
    if (!ok)
        rp_grid_clear(grid);
    return ok;
}

void rp_grid_clear(rp_grid *grid)
{
    rp_times_clear(&grid->beats);
    rp_knots_clear(&grid->knots);
    rp_bars_clear(&grid->bars);
    rp_hypotheses_clear(&grid->hypotheses);
}
