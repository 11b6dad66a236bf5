#include "sync/harmony.h"

#include "audio/resample.h"
#include "audio/rough_log.h"
#include "audio/spectrum.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLE_HZ = 22050,
    DECIMATION = 4, /* makes the window 186 ms long, which parts the semitones from about 200 Hz up */
    PITCHES = RP_HARMONY_NOTES * RP_PITCH_STEPS,
    FIRST_NOTE = 43,
    NEIGHBOURS = 10, /* pitches on each side */
    USED_BINS = 432,
    MOST_WEIGHTS = 8 * USED_BINS,
    PUT_SAMPLES = 4096,
    LANES = RP_SPECTRUM_LANES
};

static const double BIN_HZ = (double)SAMPLE_HZ / DECIMATION / RP_SPECTRUM_WINDOW;
/* Under these lie the window's leaks, what a filter has removed, and dither. */
static const float FLOOR_SHARE = 3e-4F, LEAST_POWER = 1e-12F;
static const float SALIENCE_PER_DOUBLING = 3.01F * RP_SALIENCE_PER_DB;

/* A triangle over the bins within a semitone. */
typedef struct pitch_filter {
    int first_bin, bin_count;
} pitch_filter;

struct rp_harmony_meter {
    rp_spectrum spectrum;
    pitch_filter filters[PITCHES];
    float weights[MOST_WEIGHTS];
    float pending[LANES * RP_SPECTRUM_WINDOW];
    size_t pending_count, hop;
    rp_resampler *decimator;
    rp_harmony harmony;
};

static void shape_filters(rp_harmony_meter *meter)
{
    float *weight = meter->weights;
    for (int pitch = 0; pitch < PITCHES; pitch++) {
        double centre = 440 * exp2((FIRST_NOTE - 69 + (double)pitch / RP_PITCH_STEPS) / 12) / BIN_HZ;
        double reach = centre * (exp2(1.0 / 12) - 1);
        pitch_filter *filter = &meter->filters[pitch];
        filter->first_bin = (int)(centre - reach) + 1;
        for (int bin = filter->first_bin; bin < centre + reach; bin++, filter->bin_count++)
            *weight++ = (float)(1 - fabs(bin - centre) / reach);
    }
}

rp_harmony_meter *rp_harmony_meter_new(size_t step_samples, rp_error *err)
{
    rp_harmony_meter *meter = aligned_alloc(_Alignof(rp_harmony_meter), sizeof *meter);
    if (!meter) {
        rp_error_set_memory(err);
        return NULL;
    }
    memset(meter, 0, sizeof *meter);
    rp_spectrum_init(&meter->spectrum);
    shape_filters(meter);
    meter->pending_count = RP_SPECTRUM_WINDOW / 2;
    meter->hop = step_samples / DECIMATION;
    meter->harmony.step_s = (double)step_samples / SAMPLE_HZ;
    meter->decimator = rp_resampler_new(DECIMATION, 1, 1, PUT_SAMPLES, true, err);
    if (meter->decimator)
        return meter;
    free(meter);
    return NULL;
}

static int8_t clamp_salience(int salience, int low, int high)
{
    return (int8_t)(salience < low ? low : salience > high ? high : salience);
}

static void measure_levels(rp_harmony_meter *meter, float levels[PITCHES][LANES])
{
    rp_lanes power[USED_BINS], total = {0};
    rp_spectrum_measure(&meter->spectrum, meter->pending, meter->hop, power, USED_BINS);
    const float *weight = meter->weights;
    for (int pitch = 0; pitch < PITCHES; pitch++) {
        const pitch_filter *filter = &meter->filters[pitch];
        float sum[LANES] = {0};
        for (int i = 0; i < filter->bin_count; i++, weight++) {
            for (int lane = 0; lane < LANES; lane++)
                sum[lane] += *weight * power[filter->first_bin + i][lane];
        }
        for (int lane = 0; lane < LANES; lane++) {
            levels[pitch][lane] = sum[lane];
            total[lane] += sum[lane];
        }
    }
    for (int pitch = 0; pitch < PITCHES; pitch++) {
        for (int lane = 0; lane < LANES; lane++)
            levels[pitch][lane] =
                rp_rough_log2(levels[pitch][lane] + (total[lane] * (FLOOR_SHARE / PITCHES) + LEAST_POWER));
    }
}

/* Measures a chord in each lane. */
static bool add_chords(rp_harmony_meter *meter, rp_error *err)
{
    rp_harmony *harmony = &meter->harmony;
    if (!RP_RESERVE(harmony->items, harmony->capacity, harmony->count + LANES, err))
        return false;
    float levels[PITCHES][LANES], sums[PITCHES + 1][LANES] = {{0}};
    measure_levels(meter, levels);
    for (int pitch = 0; pitch < PITCHES; pitch++) {
        for (int lane = 0; lane < LANES; lane++)
            sums[pitch + 1][lane] = sums[pitch][lane] + levels[pitch][lane];
    }
    rp_chord *chords = harmony->items + harmony->count;
    for (int pitch = 0; pitch < PITCHES; pitch++) {
        int first = pitch < NEIGHBOURS ? 0 : pitch - NEIGHBOURS;
        int end = pitch + NEIGHBOURS < PITCHES ? pitch + NEIGHBOURS + 1 : PITCHES;
        int8_t saliences[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            float around = (sums[end][lane] - sums[first][lane]) / (float)(end - first);
            saliences[lane] = clamp_salience((int)(SALIENCE_PER_DOUBLING * (levels[pitch][lane] - around)),
                                             INT8_MIN, INT8_MAX);
        }
        for (int lane = 0; lane < LANES; lane++)
            chords[lane].salience[pitch % RP_PITCH_STEPS][pitch / RP_PITCH_STEPS] = saliences[lane];
    }
    harmony->count += LANES;
    meter->pending_count = RP_SPECTRUM_WINDOW - meter->hop;
    memmove(meter->pending, meter->pending + LANES * meter->hop, meter->pending_count * sizeof(float));
    return true;
}

bool rp_harmony_meter_feed(rp_harmony_meter *meter, const float *samples, size_t count, rp_error *err)
{
    const size_t batch = RP_SPECTRUM_WINDOW + (LANES - 1) * meter->hop;
    for (size_t done = 0; done < count; done += PUT_SAMPLES) {
        rp_resampler_put(meter->decimator, samples + done,
                         count - done < PUT_SAMPLES ? count - done : PUT_SAMPLES);
        while (
            (meter->pending_count += rp_resampler_get(meter->decimator, meter->pending + meter->pending_count,
                                                      batch - meter->pending_count)) == batch) {
            if (!add_chords(meter, err))
                return false;
        }
    }
    return true;
}

static void remove_usual(rp_harmony *harmony)
{
    int32_t usual[RP_PITCH_STEPS][RP_HARMONY_NOTES] = {{0}};
    for (const rp_chord *chord = harmony->items; chord < harmony->items + harmony->count; chord++) {
        for (int step = 0; step < RP_PITCH_STEPS; step++) {
            for (int note = 0; note < RP_HARMONY_NOTES; note++)
                usual[step][note] += chord->salience[step][note];
        }
    }
    for (int step = 0; step < RP_PITCH_STEPS; step++) {
        for (int note = 0; note < RP_HARMONY_NOTES; note++)
            usual[step][note] /= (int32_t)harmony->count;
    }
    for (rp_chord *chord = harmony->items; chord < harmony->items + harmony->count; chord++) {
        for (int step = 0; step < RP_PITCH_STEPS; step++) {
            for (int note = 0; note < RP_HARMONY_NOTES; note++)
                chord->salience[step][note] = clamp_salience(chord->salience[step][note] - usual[step][note],
                                                             RP_LEAST_SALIENCE, RP_MOST_SALIENCE);
        }
    }
}

bool rp_harmony_meter_finish(rp_harmony_meter *meter, size_t count, rp_harmony *harmony, rp_error *err)
{
    static const float silence[PUT_SAMPLES];
    while (meter->harmony.count < count) {
        if (!rp_harmony_meter_feed(meter, silence, PUT_SAMPLES, err))
            return false;
    }
    meter->harmony.count = count;
    if (count > 0)
        remove_usual(&meter->harmony);
    *harmony = meter->harmony;
    meter->harmony = (rp_harmony){0};
    return true;
}

void rp_harmony_meter_free(rp_harmony_meter *meter)
{
    if (!meter)
        return;
    rp_resampler_free(meter->decimator);
    free(meter->harmony.items);
    free(meter);
}
