/* The evidence, beat by beat, from which bars are chosen. */
#include "beat/bars.h"

#include "base/memory.h"

#include <math.h>

#define LANES 8

/* The model hears drums and bass well but harmony poorly, so changes in the sound are weighed beside it. */
static const double CHANGE_WEIGHT = 0.33; /* log odds for a standard deviation of one kind of change */
static const double MOST_DEVIATIONS = 3;
static const double FAINT_CHANGE = 0.001;
static const double MODEL_WEIGHT = 0.18;
static const double MODEL_FLOOR = 0.1;
static const double LEAST_DEVIATION = 0.03; /* so that beats which are all alike show no change */

static const double CLICK_WEIGHT = 3;
static const double SAME_CLICK = 0.25; /* clicks that differ by less are one sound */

/* Each is easily misled, but seldom by the same music as the others. */
enum { SPECTRUM_OVER_ONE_BEAT, NOTES_OVER_TWO_BEATS, NOTES_OVER_FOUR_BEATS, CHANGE_KINDS };

typedef struct beat_sound {
    float spectrum[RP_BAND_COUNT];
    float step[RP_BAND_COUNT]; /* of the spectrum, since the beat before */
    float notes[RP_BAND_SEMITONE_COUNT];
    float changes[CHANGE_KINDS]; /* squared distances, from before this beat to after it */
} beat_sound;

/* How far a band stands out from its neighbours: notes do, drums do not. */
static float prominence(const float *band)
{
    float excess = band[0] - (band[-2] + band[-1] + band[1] + band[2]) / 4;
    return (excess + fabsf(excess)) / 2;
}

static void describe(beat_sound *sound, const rp_features *features, double time_s, double period_s)
{
    rp_features_mean_spectrum(features, time_s, time_s + period_s - RP_FEATURE_FRAME_S, sound->spectrum);
    for (int note = 0; note < RP_BAND_SEMITONE_COUNT; note++)
        sound->notes[note] = prominence(sound->spectrum + RP_BAND_FIRST_SEMITONE + note);
}

/* The count is a multiple of LANES. */
static float dot(const float *a, const float *b, int count)
{
    float sums[LANES] = {0}, total = 0;
    for (int first = 0; first < count; first += LANES) {
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += a[first + lane] * b[first + lane];
    }
    for (int lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

/* Between the mean notes of `reach` beats on each side. The outermost beats stand in for missing ones. */
static float note_change(const beat_sound *sounds, size_t count, size_t beat, size_t reach)
{
    float change[RP_BAND_SEMITONE_COUNT] = {0};
    for (size_t i = 0; i < reach; i++) {
        const float *before = sounds[beat > i ? beat - i - 1 : 0].notes;
        const float *after = sounds[beat + i < count ? beat + i : count - 1].notes;
        for (int note = 0; note < RP_BAND_SEMITONE_COUNT; note++)
            change[note] += after[note] - before[note];
    }
    return dot(change, change, RP_BAND_SEMITONE_COUNT) / (float)(reach * reach);
}

static void measure_changes(beat_sound *sounds, size_t count, size_t beat)
{
    beat_sound *now = &sounds[beat];
    for (int band = 0; band < RP_BAND_COUNT; band++)
        now->step[band] = now->spectrum[band] - now[-1].spectrum[band];
    now->changes[SPECTRUM_OVER_ONE_BEAT] = dot(now->step, now->step, RP_BAND_COUNT);
    now->changes[NOTES_OVER_TWO_BEATS] = note_change(sounds, count, beat, 2);
    now->changes[NOTES_OVER_FOUR_BEATS] = note_change(sounds, count, beat, 4);
}

static void add_changes(float *odds, const beat_sound *sounds, size_t count, int kind)
{
    double sum = 0, squares = 0;
    for (size_t i = 1; i < count; i++) {
        sum += sounds[i].changes[kind];
        squares += sounds[i].changes[kind] * sounds[i].changes[kind];
    }
    double mean = sum / (double)(count - 1);
    double deviation =
        sqrt(fabs(squares / (double)(count - 1) - mean * mean)) + LEAST_DEVIATION * mean + FAINT_CHANGE;
    for (size_t i = 1; i < count; i++)
        odds[i] +=
            (float)(CHANGE_WEIGHT * fmin((sounds[i].changes[kind] - mean) / deviation, MOST_DEVIATIONS));
}

static void add_model(float *odds, const rp_times *beats, const rp_features *features)
{
    for (size_t i = 0; i < beats->count; i++) {
        double any = rp_curve_peak(&features->beat, beats->at_s[i], 2 * RP_FEATURE_FRAME_S);
        double down = rp_curve_peak(&features->downbeat, beats->at_s[i], 2 * RP_FEATURE_FRAME_S);
        odds[i] += (float)(MODEL_WEIGHT * log((3 * down + MODEL_FLOOR) / (any - down + MODEL_FLOOR)));
    }
}

static void measure_likeness(double *likeness, const beat_sound *sounds, size_t count)
{
    for (size_t lag = 0; lag < RP_DOWNBEAT_LAGS; lag++) {
        for (size_t i = lag; i < count; i++)
            likeness[lag] += dot(sounds[i].step, sounds[i - lag].step, RP_BAND_COUNT);
    }
    double power = likeness[0] + (double)count * RP_BAND_COUNT * LEAST_DEVIATION * LEAST_DEVIATION;
    for (size_t lag = 0; lag < RP_DOWNBEAT_LAGS; lag++)
        likeness[lag] /= power;
}

bool rp_downbeat_weigh(rp_downbeat_evidence *out, const rp_times *beats, const rp_features *features,
                       rp_error *err)
{
    const size_t count = beats->count;
    beat_sound *sounds = rp_alloc(count, sizeof *sounds, err);
    if (!sounds)
        return false;
    for (size_t i = 0; i < count; i++)
        describe(&sounds[i], features, beats->at_s[i], rp_times_gap_s(beats, i));
    for (size_t i = 1; i < count; i++)
        measure_changes(sounds, count, i);
    for (int kind = 0; kind < CHANGE_KINDS; kind++)
        add_changes(out->odds, sounds, count, kind);
    add_model(out->odds, beats, features);
    measure_likeness(out->likeness, sounds, count);
    free(sounds);
    return true;
}

/* Summed as power, which does not depend on where the click falls among the frames. */
static void click_spectrum(float *click, const rp_features *features, double time_s)
{
    float power[RP_BAND_COUNT] = {0};
    size_t end = rp_curve_index(&features->loudness, time_s + 4 * RP_FEATURE_FRAME_S);
    for (size_t i = rp_curve_index(&features->loudness, time_s - 2 * RP_FEATURE_FRAME_S); i < end; i++) {
        for (int band = 0; band < RP_BAND_COUNT; band++) {
            float amplitude = expm1f(features->spectrum.frames[i][band]);
            power[band] += amplitude * amplitude;
        }
    }
    for (int band = 0; band < RP_BAND_COUNT; band++)
        click[band] = log1pf(sqrtf(power[band]));
}

bool rp_downbeat_weigh_clicks(rp_downbeat_evidence *out, const rp_times *beats, const rp_features *features)
{
    const float count = (float)beats->count;
    float usual[RP_BAND_COUNT] = {0}, click[RP_BAND_COUNT], mean = 0;
    for (size_t i = 0; i < beats->count; i++) {
        click_spectrum(click, features, beats->at_s[i]);
        for (int band = 0; band < RP_BAND_COUNT; band++)
            usual[band] += click[band] / count;
    }
    for (size_t i = 0; i < beats->count; i++) {
        click_spectrum(click, features, beats->at_s[i]);
        for (int band = 0; band < RP_BAND_COUNT; band++) {
            float excess = click[band] - usual[band];
            out->odds[i] += excess * excess * (excess > 0 ? 1 + (float)band / RP_BAND_COUNT : 0.5F);
        }
        mean += out->odds[i] / count;
    }
    for (size_t i = 0; i < beats->count; i++)
        out->odds[i] = mean > SAME_CLICK ? (float)CLICK_WEIGHT * (out->odds[i] / mean - 1) : 0;
    return mean > SAME_CLICK;
}
