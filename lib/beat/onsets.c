/* Where notes and hits begin: picked from the flux by aubio, and timed on the attacks. */
#include "beat/features.h"

#include "base/memory.h"
#include "beat/melody.h"

#include <math.h>

/* aubio's onset objects crash when memory runs out, so its steps are called one by one on our own buffers. */
#define AUBIO_UNSTABLE 1
#include <aubio/aubio.h>

#define MEDIAN_RADIUS 5 /* frames */

static const float SILENCE[RP_BAND_COUNT];

static const double LEAST_RISE = 0.045;   /* in the mean flux, above its median */
static const double MEDIAN_MARGIN = 0.35; /* and this share of the median: noise has a restless spectrum */
static const double ATTACK_REACH_S = 0.028;
static const double CLOSEST_S = 0.035;
static const double FULL_STRENGTH_SHARE = 0.98; /* of the onsets are weaker than 1 */
static const double FADED = 1.0;                /* 9 dB */
static const double STRUCK_AGAIN = 0.6;
static const double SHORTEST_SUSTAIN_S = 0.2;
static const double LONGEST_SUSTAIN_S = 8;

/* The range that gains the most power, weighted roughly as the ear does. */
static rp_band strongest_range(const rp_bands *spectrum, size_t frame)
{
    static const float weights[RP_RANGE_COUNT] = {0.5F, 1, 6};
    const float *before = frame >= 2 ? spectrum->frames[frame - 2] : SILENCE;
    const float *after = spectrum->frames[frame + 1 < spectrum->count ? frame + 1 : frame];
    float gains[RP_RANGE_COUNT] = {0};
    int strongest = RP_RANGE_LOW;
    for (int range = 0; range < RP_RANGE_COUNT; range++) {
        for (int band = rp_range_edges[range]; band < rp_range_edges[range + 1]; band++) {
            float gain = after[band] > before[band] ? expf(after[band]) - expf(before[band]) : 0;
            gains[range] += weights[range] * gain * gain;
        }
        strongest = gains[range] > gains[strongest] ? range : strongest;
    }
    return (rp_band)strongest;
}

/* Follows the band that has gained the most once the hit is over, until it fades or is struck again. */
static double measure_sustain(const rp_bands *spectrum, size_t frame)
{
    size_t settled = frame + 3, end = settled + 1;
    if (end >= spectrum->count)
        return 0;

    const float *before = frame >= 2 ? spectrum->frames[frame - 2] : SILENCE,
                *after = spectrum->frames[settled];
    int band = 0;
    for (int other = 1; other < RP_BAND_COUNT; other++)
        band = after[other] * (after[other] - before[other]) > after[band] * (after[band] - before[band])
                   ? other
                   : band;
    if (after[band] - before[band] < STRUCK_AGAIN)
        return 0;
    double faded = fmax(after[band] - FADED, (after[band] + before[band]) / 2);
    for (; end < spectrum->count && (double)(end - frame) * RP_FEATURE_FRAME_S < LONGEST_SUSTAIN_S; end++) {
        float now = spectrum->frames[end][band];
        if (now < faded || now > spectrum->frames[end - 2][band] + STRUCK_AGAIN)
            break;
    }
    double sustain_s = (double)(end - frame) * RP_FEATURE_FRAME_S;
    return sustain_s >= SHORTEST_SUSTAIN_S ? sustain_s : 0;
}

static double time_of_attack(const rp_curve *attack, double near_s)
{
    size_t first = rp_curve_index(attack, near_s - ATTACK_REACH_S),
           end = rp_curve_index(attack, near_s + ATTACK_REACH_S);
    if (end <= first)
        return near_s;
    fvec_t around = {(uint_t)(end - first), attack->values + first};
    return (double)(first + fvec_max_elem(&around)) / attack->rate_hz;
}

/* Of two onsets that would be heard as one, keeps the stronger. */
static bool add_onset(rp_analysis *analysis, rp_onset onset, rp_error *err)
{
    rp_onset *last = analysis->onsets.count > 0 ? &analysis->onsets.items[analysis->onsets.count - 1] : NULL;
    if (!last || onset.time_s - last->time_s >= CLOSEST_S)
        return RP_APPEND(&analysis->onsets, onset, err);
    if (onset.strength > last->strength && onset.time_s >= last->time_s)
        *last = onset;
    return true;
}

/* The curve has a silent frame at each end, so that an onset on the first frame is a peak too. */
static bool pick_peaks(rp_analysis *analysis, const rp_features *features, const rp_curve *padded,
                       rp_error *err)
{
    float window[2 * MEDIAN_RADIUS + 1];
    fvec_t flux = {(uint_t)padded->count, padded->values}, scratch = {RP_COUNT(window), window};
    for (uint_t place = 1; place + 1 < flux.length; place++) {
        if (!fvec_peakpick(&flux, place))
            continue;
        double median = fvec_moving_thres(&flux, &scratch, MEDIAN_RADIUS, MEDIAN_RADIUS, place);
        double rise = flux.data[place] - median;
        if (rise < LEAST_RISE + MEDIAN_MARGIN * median)
            continue;
        double near_s = (fvec_quadratic_peak_pos(&flux, place) - 1) * RP_FEATURE_FRAME_S;
        rp_onset onset = {.time_s = time_of_attack(&features->attack, near_s),
                          .strength = rise + (flux.data[place - 1] + flux.data[place + 1]) / 2,
                          .band = strongest_range(&features->spectrum, place - 1),
                          .sustain_s = measure_sustain(&features->spectrum, place - 1)};
        double cues[RP_NOTE_CUES];
        rp_melody_describe(&onset, cues, &features->spectrum, place - 1);
        if (!add_onset(analysis, onset, err))
            return false;
    }
    return true;
}

static bool scale_strengths(rp_onset *onsets, size_t count, rp_error *err)
{
    if (count == 0)
        return true;
    double *strengths = rp_alloc(count, sizeof *strengths, err);
    if (!strengths)
        return false;
    for (size_t i = 0; i < count; i++)
        strengths[i] = onsets[i].strength;
    double full = rp_quantile(strengths, count, FULL_STRENGTH_SHARE);
    for (size_t i = 0; i < count; i++)
        onsets[i].strength = fmin(onsets[i].strength / full, 1);
    free(strengths);
    return true;
}

bool rp_onsets_find(rp_analysis *analysis, const rp_features *features, rp_error *err)
{
    rp_curve padded;
    if (!rp_curve_init(&padded, features->spectrum.count + 2, RP_BANDS_FRAME_HZ, err))
        return false;
    for (int range = 0; range < RP_RANGE_COUNT; range++) {
        float share = (float)(rp_range_edges[range + 1] - rp_range_edges[range]) / RP_BAND_COUNT;
        for (size_t i = 0; i < features->spectrum.count; i++)
            padded.values[i + 1] += share * features->flux[range].values[i];
    }
    bool ok = pick_peaks(analysis, features, &padded, err) &&
              scale_strengths(analysis->onsets.items, analysis->onsets.count, err);
    rp_curve_clear(&padded);
    return ok;
}
