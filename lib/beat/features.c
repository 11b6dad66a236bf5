#include "beat/features.h"

#include "audio/rough_log.h"
#include "pulse/pulse.h"

#include <math.h>

const int rp_range_edges[RP_RANGE_COUNT + 1] = {0, 9, 45, RP_BAND_COUNT}; /* split at 200 Hz and 2 kHz */

static const double SILENT_AMPLITUDE = 1e-4; /* -80 dB: dither, at most */
static const double AUDIBLE_LOUDNESS = 0.01; /* -40 dB from the recording's own level */
static const double KNEE = 0.03;             /* of that level: where the spectrum turns logarithmic */
static const double LOW_WEIGHT = 0.5;
static const double HIGH_WEIGHT = 0.4;
static const double ACCENT_FLOOR = 0.01;
static const double ATTACK_FLOOR = 0.1;
static const double ACCENT_SHARE = 0.25;
static const double EVEN_ODDS_ACCENT = 3;

/* Fills features->loudness and returns the amplitude that it is measured against. */
static float measure_loudness(rp_features *features)
{
    rp_curve *loudness = &features->loudness;
    double total = 0;
    for (size_t i = 0; i < loudness->count; i++) {
        float power = 0;
        for (int band = 0; band < RP_BAND_COUNT; band++)
            power += features->spectrum.frames[i][band] * features->spectrum.frames[i][band];
        loudness->values[i] = sqrtf(power);
        total += power;
    }
    float level = (float)fmax(sqrt(total / (double)(loudness->count + 1)), SILENT_AMPLITUDE);
    for (size_t i = 0; i < loudness->count; i++)
        loudness->values[i] /= level;
    return level;
}

static void find_sound(rp_features *features, float level)
{
    const rp_curve *loudness = &features->loudness;
    double audible = fmax(AUDIBLE_LOUDNESS, SILENT_AMPLITUDE / level);
    size_t first = 0, end = loudness->count;
    while (first < end && loudness->values[first] < audible)
        first++;
    while (end > first && loudness->values[end - 1] < audible)
        end--;
    features->first_sound_s = first < end ? (double)first / loudness->rate_hz : 0;
    features->last_sound_s = first < end ? (double)end / loudness->rate_hz : 0;
}

static void compress_spectrum(rp_bands *spectrum, float level)
{
    float gain = (float)(1 / (KNEE * level));
    for (size_t i = 0; i < spectrum->count; i++) {
        for (int band = 0; band < RP_BAND_COUNT; band++)
            spectrum->frames[i][band] = rp_rough_log(1 + gain * spectrum->frames[i][band]);
    }
}

static void measure_flux(rp_features *features, int range)
{
    static const float silence[RP_BAND_COUNT];
    int first = rp_range_edges[range], end = rp_range_edges[range + 1];
    for (size_t i = 0; i < features->spectrum.count; i++) {
        const float *now = features->spectrum.frames[i],
                    *before = i > 0 ? features->spectrum.frames[i - 1] : silence;
        float sum = 0;
        for (int band = first; band < end; band++) {
            float change = now[band] - before[band];
            sum += change + fabsf(change); /* twice the rise, with no branch */
        }
        features->flux[range].values[i] = sum / (float)(2 * (end - first));
    }
}

static bool find_accents(rp_features *features, rp_error *err)
{
    rp_curve *accent = &features->accent;
    for (size_t i = 0; i < accent->count; i++) {
        accent->values[i] = (float)LOW_WEIGHT * features->flux[RP_RANGE_LOW].values[i] +
                            features->flux[RP_RANGE_MIDDLE].values[i] +
                            (float)HIGH_WEIGHT * features->flux[RP_RANGE_HIGH].values[i];
    }
    rp_curve_soften(accent);
    return rp_curve_centre(accent, 0.3, err) && rp_curve_level(accent, 3, ACCENT_FLOOR, err);
}

static bool run_model(rp_features *features, rp_error *err)
{
    rp_pulse pulse;
    if (!rp_pulse_find(&pulse, &features->spectrum, err))
        return false;
    features->beat = (rp_curve){pulse.beat, pulse.count, RP_BANDS_FRAME_HZ};
    features->downbeat = (rp_curve){pulse.downbeat, pulse.count, RP_BANDS_FRAME_HZ};
    return true;
}

/* Where the model hears nothing that it knows, accents still lead the way. */
static void blend_accents(rp_features *features)
{
    for (size_t i = 0; i < features->beat.count; i++) {
        float accent = fmaxf(features->accent.values[i], 0),
              guess = accent / (accent + (float)EVEN_ODDS_ACCENT);
        features->beat.values[i] += (float)ACCENT_SHARE * (guess - features->beat.values[i]);
        features->downbeat.values[i] += (float)ACCENT_SHARE * (guess / 4 - features->downbeat.values[i]);
    }
}

bool rp_features_derive(rp_features *features, bool ask_model, rp_error *err)
{
    size_t count = features->spectrum.count;
    bool ok = rp_curve_init(&features->loudness, count, RP_BANDS_FRAME_HZ, err) &&
              rp_curve_init(&features->accent, count, RP_BANDS_FRAME_HZ, err) &&
              (!ask_model || run_model(features, err));
    for (int range = 0; ok && range < RP_RANGE_COUNT; range++)
        ok = rp_curve_init(&features->flux[range], count, RP_BANDS_FRAME_HZ, err);
    if (ok) {
        float level = measure_loudness(features);
        find_sound(features, level);
        compress_spectrum(&features->spectrum, level);
        for (int range = 0; range < RP_RANGE_COUNT; range++)
            measure_flux(features, range);
        rp_curve_soften(&features->attack);
    }
    ok = ok && find_accents(features, err) && rp_curve_centre(&features->attack, 0.25, err) &&
         rp_curve_level(&features->attack, 2, ATTACK_FLOOR, err);
    if (ok)
        blend_accents(features);
    return ok;
}

void rp_features_mean_spectrum(const rp_features *features, double from_s, double to_s,
                               float mean[RP_BAND_COUNT])
{
    size_t first = rp_curve_index(&features->loudness, from_s),
           end = rp_curve_index(&features->loudness, to_s);
    float sum[RP_BAND_COUNT] = {0};
    for (size_t i = first; i < end; i++) {
        for (int band = 0; band < RP_BAND_COUNT; band++)
            sum[band] += features->spectrum.frames[i][band];
    }
    for (int band = 0; band < RP_BAND_COUNT; band++)
        mean[band] = end > first ? sum[band] / (float)(end - first) : 0;
}

void rp_features_clear(rp_features *features)
{
    rp_bands_clear(&features->spectrum);
    rp_curve_clear(&features->loudness);
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        rp_curve_clear(&features->flux[range]);
    rp_curve_clear(&features->accent);
    rp_curve_clear(&features->beat);
    rp_curve_clear(&features->downbeat);
    rp_curve_clear(&features->attack);
    *features = (rp_features){0};
}
