#include "sync/envelope.h"

#include "audio/rough_log.h"
#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

enum {
    BANDS = RP_ENVELOPE_BANDS,
    WINDOW_TICKS = 2 * RP_FRAME_TICKS, /* a triangle */
    LEAD_TICKS = 4                     /* the window reaches this far ahead, so that a change is centred */
};

/* Wide bands survive a change of pitch. The lowest is above the bass, which equalisers delay. */
static const double CENTRES_HZ[BANDS] = {170, 280, 450, 730, 1180, 1900, 3050, 4900};
static const double BAND_SEMITONES = 8.3;
static const double QUALITY = 1.5;
/* Shares of the recording's mean energy. Under the floors lie dither, codec noise and other bands' leaks. */
static const float OWN_FLOOR = 1e-3F, SHARED_FLOOR = 1e-6F, SILENT = 1e-5F, FAINT = 3e-3F;
static const float LEAST_LOUDNESS = 1e-10F;
static const float LEAST_ENERGY = 1e-7F;
static const float LEAST_CHANGE = 0.02F;
/* Alternates in sign at each tick, and keeps the filters clear of denormal numbers, which are slow. */
static const float DITHER = 1e-9F;

/* One for each band. The allocator does not align for AVX. */
typedef float lanes __attribute__((vector_size(BANDS * sizeof(float)), aligned(16)));

/* Two band-pass sections in a row, of one design. */
typedef struct filter {
    lanes gain, a1, a2;
    lanes inner[2], outer[2]; /* each section's last two outputs */
} filter;

typedef struct energies {
    float band[BANDS];
} energies;

struct rp_envelope_meter {
    filter bank;
    float earlier[4];         /* the latest samples, newest first */
    lanes ring[WINDOW_TICKS]; /* of the latest ticks */
    lanes sums;               /* of the tick in progress */
    size_t step_ticks, chord_moments, samples;
    struct {
        energies *items;
        size_t count, capacity;
    } smoothed;
    rp_harmony_meter *harmony;
};

static void design(filter *bank)
{
    for (int i = 0; i < BANDS; i++) {
        double angle = 2 * M_PI * CENTRES_HZ[i] / RP_ENVELOPE_SAMPLE_HZ, width = sin(angle) / (2 * QUALITY);
        double gain = width / (1 + width);
        bank->gain[i] = (float)(gain * gain);
        bank->a1[i] = (float)(2 * cos(angle) / (1 + width));
        bank->a2[i] = (float)((width - 1) / (1 + width));
    }
}

rp_envelope_meter *rp_envelope_meter_new(int step_ticks, rp_error *err)
{
    rp_envelope_meter *meter = rp_alloc(1, sizeof *meter, err);
    if (!meter)
        return NULL;
    design(&meter->bank);
    meter->step_ticks = (size_t)step_ticks;
    /* A sound has twice a fingerprint's chords, so that one between two can be told. */
    size_t chord_frames = step_ticks == RP_FRAME_TICKS ? RP_CHORD_FRAMES : RP_CHORD_FRAMES / 2;
    meter->harmony = rp_harmony_meter_new(chord_frames * RP_FRAME_TICKS * RP_TICK_SAMPLES, err);
    meter->chord_moments = chord_frames * RP_FRAME_TICKS / meter->step_ticks;
    if (meter->harmony)
        return meter;
    free(meter);
    return NULL;
}

/* All bands have the same zeros, so those are applied once, and only the poles in each. */
static inline __attribute__((always_inline)) void add_energy(rp_envelope_meter *meter, const float *samples,
                                                             size_t count)
{
    float dither = meter->samples / RP_TICK_SAMPLES % 2 ? DITHER : -DITHER, earlier[4];
    memcpy(earlier, meter->earlier, sizeof earlier);
    filter bank = meter->bank;
    lanes sums = meter->sums;
    for (size_t i = 0; i < count; i++) {
        float in = samples[i] - 2 * earlier[1] + earlier[3] + dither;
        earlier[3] = earlier[2];
        earlier[2] = earlier[1];
        earlier[1] = earlier[0];
        earlier[0] = samples[i];
        lanes inner = (bank.gain * in + bank.a2 * bank.inner[1]) + bank.a1 * bank.inner[0];
        lanes outer = (inner + bank.a2 * bank.outer[1]) + bank.a1 * bank.outer[0];
        bank.inner[1] = bank.inner[0];
        bank.inner[0] = inner;
        bank.outer[1] = bank.outer[0];
        bank.outer[0] = outer;
        sums += outer * outer;
    }
    memcpy(meter->earlier, earlier, sizeof earlier);
    meter->bank = bank;
    meter->sums = sums;
    meter->samples += count;
}

static inline __attribute__((always_inline)) bool end_tick(rp_envelope_meter *meter, rp_error *err)
{
    size_t ticks = meter->samples / RP_TICK_SAMPLES;
    meter->ring[(ticks - 1) % WINDOW_TICKS] = meter->sums;
    meter->sums = (lanes){0};
    if (ticks < LEAD_TICKS || (ticks - LEAD_TICKS) % meter->step_ticks != 0)
        return true;
    lanes sum = {0};
    for (size_t i = 0; i < WINDOW_TICKS; i++) {
        float weight = (float)(i < RP_FRAME_TICKS ? i : WINDOW_TICKS - 1 - i) + 0.5F;
        sum += weight * meter->ring[(ticks + i) % WINDOW_TICKS];
    }
    energies smoothed;
    memcpy(&smoothed, &sum, sizeof smoothed);
    return RP_APPEND(&meter->smoothed, smoothed, err);
}

static inline __attribute__((always_inline)) bool feed(rp_envelope_meter *meter, const float *samples,
                                                       size_t count, rp_error *err)
{
    while (count > 0) {
        size_t room = RP_TICK_SAMPLES - meter->samples % RP_TICK_SAMPLES, taken = count < room ? count : room;
        add_energy(meter, samples, taken);
        samples += taken;
        count -= taken;
        if (taken == room && !end_tick(meter, err))
            return false;
    }
    return true;
}

#ifdef __x86_64__
__attribute__((target("avx"))) static bool feed_with_avx(rp_envelope_meter *meter, const float *samples,
                                                         size_t count, rp_error *err)
{
    return feed(meter, samples, count, err);
}
#endif

bool rp_envelope_meter_feed(rp_envelope_meter *meter, const float *samples, size_t count, rp_error *err)
{
    if (!rp_harmony_meter_feed(meter->harmony, samples, count, err))
        return false;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        return feed_with_avx(meter, samples, count, err);
#endif
    return feed(meter, samples, count, err);
}

static float total_of(const energies *values)
{
    float total = 0;
    for (int band = 0; band < BANDS; band++)
        total += values->band[band];
    return total;
}

static energies mean_energies(const energies *values, size_t count)
{
    double sums[BANDS] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int band = 0; band < BANDS; band++)
            sums[band] += values[i].band[band];
    }
    energies mean;
    for (int band = 0; band < BANDS; band++)
        mean.band[band] = (float)(sums[band] / (double)count) + LEAST_ENERGY;
    return mean;
}

static int measure_loudness_db(const energies *before, const energies *after, const energies *weights)
{
    energies shares;
    for (int band = 0; band < BANDS; band++)
        shares.band[band] = (before->band[band] + after->band[band]) * weights->band[band];
    return (int)(3.01F * rp_rough_log2(total_of(&shares) + LEAST_LOUDNESS));
}

/* Overwrites *before with the changes, from -1 to 1, that lead to *after. */
static rp_presence measure_change(energies *before, const energies *after, const energies *mean)
{
    float mean_total = total_of(mean), share = (total_of(before) + total_of(after)) / (2 * mean_total);
    energies sizes;
    for (int band = 0; band < BANDS; band++) {
        float least = OWN_FLOOR * mean->band[band] + SHARED_FLOOR * mean_total;
        float from = before->band[band], to = after->band[band];
        before->band[band] = (to - from) / (to + from + 2 * least);
        sizes.band[band] = fabsf(before->band[band]);
    }
    if (total_of(&sizes) < BANDS * LEAST_CHANGE)
        return share < FAINT ? RP_PRESENCE_SILENT : RP_PRESENCE_STEADY;
    return share < SILENT ? RP_PRESENCE_SILENT : share < FAINT ? RP_PRESENCE_FAINT : RP_PRESENCE_CLEAR;
}

/* Sets each change against its band's usual one, and softens the great ones. */
static void scale_changes(rp_envelope *envelope, const energies *changes)
{
    double sums[BANDS] = {0}, count = 1;
    for (size_t i = 0; i < envelope->count; i++) {
        if (envelope->moments[i].presence < RP_PRESENCE_FAINT)
            continue;
        count++;
        for (int band = 0; band < BANDS; band++)
            sums[band] += fabsf(changes[i].band[band]);
    }
    energies usual;
    for (int band = 0; band < BANDS; band++)
        usual.band[band] = (float)(sums[band] / count) + LEAST_CHANGE;
    for (size_t i = 0; i < envelope->count; i++) {
        for (int band = 0; envelope->moments[i].presence >= RP_PRESENCE_FAINT && band < BANDS; band++) {
            float change = changes[i].band[band];
            rp_moment_set_change(&envelope->moments[i], band,
                                 (int)(2 * RP_USUAL_CHANGE * change / (fabsf(change) + usual.band[band])));
        }
    }
}

bool rp_envelope_meter_finish(rp_envelope_meter *meter, rp_envelope *envelope, rp_error *err)
{
    static const float silence[(LEAD_TICKS + RP_FRAME_TICKS + 1) * RP_TICK_SAMPLES];
    *envelope = (rp_envelope){0};
    double duration_s = (double)meter->samples / RP_ENVELOPE_SAMPLE_HZ;
    if (!rp_envelope_meter_feed(meter, silence, RP_COUNT(silence), err))
        return false;
    size_t span = RP_FRAME_TICKS / meter->step_ticks, count = meter->smoothed.count - span;
    rp_moment *moments = rp_alloc(count, sizeof *moments, err);
    if (!moments)
        return false;
    *envelope = (rp_envelope){.moments = moments, .count = count, .duration_s = duration_s};
    energies *values = meter->smoothed.items, mean = mean_energies(values, count), weights;
    for (int band = 0; band < BANDS; band++)
        weights.band[band] = 1 / (2 * BANDS * (mean.band[band] + SHARED_FLOOR * total_of(&mean)));
    for (size_t i = 0; i < count; i++) {
        moments[i].loudness_db = measure_loudness_db(&values[i], &values[i + span], &weights);
        moments[i].presence = measure_change(&values[i], &values[i + span], &mean);
    }
    scale_changes(envelope, values);
    size_t chords = (count + meter->chord_moments - 1) / meter->chord_moments;
    if (rp_harmony_meter_finish(meter->harmony, chords, &envelope->harmony, err))
        return true;
    rp_envelope_clear(envelope);
    return false;
}

void rp_envelope_meter_free(rp_envelope_meter *meter)
{
    if (!meter)
        return;
    rp_harmony_meter_free(meter->harmony);
    free(meter->smoothed.items);
    free(meter);
}

rp_moment_range rp_envelope_audible(const rp_envelope *envelope)
{
    rp_moment_range span = {0, envelope->count};
    while (span.first < span.end && envelope->moments[span.first].presence != RP_PRESENCE_CLEAR)
        span.first++;
    while (span.first < span.end && envelope->moments[span.end - 1].presence != RP_PRESENCE_CLEAR)
        span.end--;
    return span;
}

size_t rp_envelope_count_clear(const rp_envelope *envelope, rp_moment_range span)
{
    size_t count = 0;
    for (size_t i = span.first; i < span.end; i++)
        count += envelope->moments[i].presence == RP_PRESENCE_CLEAR;
    return count;
}

void rp_moment_set_change(rp_moment *moment, int band, int change)
{
    moment->change[band] = (int8_t)change;
    moment->power += (uint32_t)(change * change);
}

rp_moment *rp_envelope_transposed(const rp_envelope *envelope, double semitones, rp_error *err)
{
    rp_moment *moments = rp_alloc(envelope->count, sizeof *moments, err);
    for (size_t i = 0; moments && i < envelope->count; i++) {
        const rp_moment *old = &envelope->moments[i];
        moments[i] = (rp_moment){.presence = old->presence, .loudness_db = old->loudness_db};
        for (int band = 0; band < BANDS; band++) {
            double place = rp_clamp(band - semitones / BAND_SEMITONES, 0, BANDS - 1);
            int lower = (int)fmin(place, BANDS - 2);
            rp_moment_set_change(
                &moments[i], band,
                (int)(old->change[lower] * (lower + 1 - place) + old->change[lower + 1] * (place - lower)));
        }
    }
    return moments;
}

void rp_envelope_clear(rp_envelope *envelope)
{
    free(envelope->moments);
    free(envelope->harmony.items);
    *envelope = (rp_envelope){0};
}
