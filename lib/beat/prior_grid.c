#include "beat/prior_grid.h"

#include "base/memory.h"
#include "base/number.h"
#include "sync/change.h"

#include <math.h>

static const double CLOSE_S = RP_DEFAULT_TOLERANCE_MS / 1000.0;
static const double SAME_BPM = 1e-5;
static const double SAME_BEAT = 1e-6;

bool rp_prior_grid_adopt(rp_times *beats, const rp_tempo_map *prior, double bpm)
{
    if (prior->count == 0)
        return false;
    const size_t last = beats->count - 1;
    double first = round(2 * rp_tempo_beat(prior, beats->at_s[0])) / 2;
    double stride = round(2 * (rp_tempo_beat(prior, beats->at_s[last]) - first) / (double)last) / 2;
    if (stride < 0.5 || stride > 2)
        return false;
    for (size_t i = 0; i <= last; i++) {
        double beat = first + stride * (double)i;
        if (fabs(rp_tempo_time_s(prior, beat) - beats->at_s[i]) > CLOSE_S ||
            fabs(rp_tempo_segment_at(prior, beat)->bpm / stride - bpm) > SAME_BPM)
            return false;
    }
    for (size_t i = 0; i <= last; i++)
        beats->at_s[i] = rp_tempo_time_s(prior, first + stride * (double)i);
    return true;
}

static bool is_plain(const rp_tempo_segment *segment, double first_grid_beat)
{
    return fabs(remainder(segment->grid_beat - first_grid_beat, 1)) < SAME_BEAT && segment->stop_s == 0 &&
           segment->delay_s == 0 && segment->warp_beats == 0 && segment->bpm <= RP_BEAT_MAX_BPM &&
           segment->meter == floor(segment->meter) && segment->meter <= RP_BEAT_MAX_METER;
}

bool rp_prior_grid_is_corrected(const rp_tempo_map *prior, const rp_beat_config *config)
{
    for (size_t i = 0; i < prior->count; i++) {
        if (!is_plain(&prior->items[i], prior->items[0].grid_beat))
            return false;
    }
    return prior->count > 0 && isnan(config->bpm) && config->tap_count == 0 &&
           (config->octaves != 0 || config->off_beat || config->downbeat_shift != 0);
}

/* The place in its bar of the new beat that falls on `beat` of the prior grid, and is `stride` of them long.
 */
static rp_bar_place place_at(const rp_tempo_map *prior, double beat, double stride, int given_meter)
{
    const rp_tempo_segment *segment = rp_tempo_segment_at(prior, beat);
    double meter = given_meter > 0 ? given_meter : segment->grid_meter;
    double count = floor((beat - segment->grid_beat) / stride + SAME_BEAT);
    return (rp_bar_place){(unsigned char)meter, (unsigned char)(count - meter * floor(count / meter))};
}

bool rp_prior_grid_correct(rp_times *beats, rp_bars *bars, const rp_tempo_map *prior,
                           const rp_features *features, const rp_beat_config *config, rp_error *err)
{
    const double stride = exp2(-config->octaves);
    for (size_t i = 0; config->octaves != 0 && i < prior->count; i++) {
        double bpm = prior->items[i].bpm / stride;
        if (config->octaves < 0 ? bpm < RP_BEAT_MIN_BPM : bpm > RP_BEAT_MAX_BPM)
            return rp_fail(err, "the tempo would be %s BPM, expected %d to %d", rp_decimal(bpm, 2).text,
                           RP_BEAT_MIN_BPM, RP_BEAT_MAX_BPM);
    }
    const double origin = prior->items[0].grid_beat + (config->off_beat ? stride / 2 : 0);
    double from = rp_tempo_beat(prior, features->first_sound_s - RP_BEAT_LEAD_S);
    double first = origin + stride * ceil((from - origin) / stride);
    size_t count = (size_t)fmax((rp_tempo_beat(prior, features->last_sound_s) - first) / stride + 1, 2);
    *bars = (rp_bars){.places = rp_alloc(count, sizeof *bars->places, err)};
    if (!bars->places || !rp_times_init(beats, count, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        double beat = first + stride * (double)i;
        beats->at_s[beats->count++] = rp_tempo_time_s(prior, beat);
        bars->places[i] = place_at(prior, beat, stride, config->meter);
    }
    return true;
}
