#include "beat/features.h"

#include "audio/rough_log.h"
#include "base/number.h"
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
static const double GAP_LOUDNESS = 0.1;
static const double LONGEST_GAP_S = 2; /* a longer silence is a pause */
static const double MUSIC_GAP_SHARE = 0.35, BARE_GAP_SHARE = 0.5;
static const double CLICK_ACCENT = 3;
static const double SOFT_CLICK = 0.4; /* of the loudest nearby: anything softer is a subdivision */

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

static double measure_bareness(const rp_curve *loudness)
{
    double sounding = 0, silent = 0, gap = 0;
    for (size_t i = 0; i < loudness->count; i++) {
        if (loudness->values[i] < GAP_LOUDNESS) {
            gap++;
            continue;
        }
        silent += sounding > 0 && gap < LONGEST_GAP_S * loudness->rate_hz ? gap : 0;
        sounding++;
        gap = 0;
    }
    double share = silent / (silent + sounding + 1);
    return rp_clamp((share - MUSIC_GAP_SHARE) / (BARE_GAP_SHARE - MUSIC_GAP_SHARE), 0, 1);
}

/* How loud the sound at a frame is, against the loudest nearby. */
static double prominence(const rp_curve *loudness, size_t frame)
{
    double time_s = (double)frame * RP_FEATURE_FRAME_S;
    return rp_curve_peak(loudness, time_s, RP_FEATURE_REACH_S) /
           (rp_curve_peak(loudness, time_s, LONGEST_GAP_S) + GAP_LOUDNESS);
}

/* Where the model hears nothing that it knows, accents still lead the way. Between bare sounds it imagines
 * beats in the silence, so there the sounds alone count. */
static void blend_accents(rp_features *features)
{
    const double share = ACCENT_SHARE + (1 - ACCENT_SHARE) * features->bareness;
    for (size_t i = 0; i < features->beat.count; i++) {
        double accent = fmaxf(features->accent.values[i], 0), guess = accent / (accent + EVEN_ODDS_ACCENT);
        double opens_bar = 0.25;
        if (features->bareness > 0 && accent > 0) {
            double loud = prominence(&features->loudness, i);
            double click = fmin(accent / CLICK_ACCENT, 1) * fmin(pow(loud / SOFT_CLICK, 2), 1);
            guess += features->bareness * (click - guess);
            opens_bar += features->bareness * (loud * loud / 2 - opens_bar);
        }
        float *beat = &features->beat.values[i], *downbeat = &features->downbeat.values[i];
        *beat += (float)(share * (guess - *beat));
        *downbeat += (float)(share * (guess * opens_bar - *downbeat));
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
        features->bareness = measure_bareness(&features->loudness);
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

void rp_spectrum_notes(float *notes, const float *bands, int count)
{
    for (int i = 0; i < count; i++) {
        float excess = bands[i] - (bands[i - 2] + bands[i - 1] + bands[i + 1] + bands[i + 2]) / 4;
        notes[i] = (excess + fabsf(excess)) / 2;
    }
}

float rp_dot(const float *a, const float *b, int count)
{
    float sums[8] = {0}; /* side by side, for the vectoriser */
    for (int first = 0; first < count; first += 8) {
        for (int lane = 0; lane < 8; lane++)
            sums[lane] += a[first + lane] * b[first + lane];
    }
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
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
