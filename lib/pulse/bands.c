#include "pulse/bands.h"

#include "audio/spectrum.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

#define BIN_HZ ((double)RP_BANDS_SAMPLE_HZ / RP_BANDS_WINDOW)
#define FIRST_WIDE_BAND (RP_BAND_FIRST_SEMITONE + RP_BAND_SEMITONE_COUNT)
#define WIDE_BAND_SEMITONES 1.6
#define USED_BINS 376 /* past the upper edge of the highest band */
#define BATCH_SAMPLES (RP_BANDS_WINDOW + (RP_SPECTRUM_LANES - 1) * RP_BANDS_HOP)

_Static_assert(RP_BANDS_WINDOW == RP_SPECTRUM_WINDOW, "the bands are made of that spectrum's bins");

/* A triangle over neighbouring bins. */
typedef struct band_filter {
    int first_bin, bin_count;
    const float *weights;
} band_filter;

struct rp_band_analyser {
    rp_spectrum spectrum;
    float pending[BATCH_SAMPLES]; /* for the next frames, as far as they have come */
    size_t pending_count, sample_count;
    band_filter filters[RP_BAND_COUNT];
    float weights[2 * USED_BINS]; /* no bin lies under more than two triangles */
    rp_bands bands;
    size_t capacity_frames;
};

double rp_band_centre_hz(int band)
{
    if (band < RP_BAND_FIRST_SEMITONE)
        return (band + 1) * BIN_HZ;
    double note = RP_BAND_FIRST_NOTE + band - RP_BAND_FIRST_SEMITONE;
    if (band >= FIRST_WIDE_BAND)
        note += (band - FIRST_WIDE_BAND + 1) * (WIDE_BAND_SEMITONES - 1);
    return 440 * exp2((note - 69) / 12);
}

static void shape_filters(rp_band_analyser *analyser)
{
    float *weight = analyser->weights;
    for (int band = 0; band < RP_BAND_COUNT; band++) {
        double low = rp_band_centre_hz(band - 1) / BIN_HZ;
        double centre = rp_band_centre_hz(band) / BIN_HZ;
        double high = rp_band_centre_hz(band + 1) / BIN_HZ;
        band_filter *filter = &analyser->filters[band];
        *filter = (band_filter){.first_bin = (int)low + 1, .weights = weight};
        for (int bin = filter->first_bin; bin < high; bin++, filter->bin_count++)
            *weight++ = (float)fmin((bin - low) / (centre - low), (high - bin) / (high - centre));
    }
}

rp_band_analyser *rp_band_analyser_new(rp_error *err)
{
    rp_band_analyser *analyser = aligned_alloc(_Alignof(rp_band_analyser), sizeof *analyser);
    if (!analyser) {
        rp_error_set_memory(err);
        return NULL;
    }
    memset(analyser, 0, sizeof *analyser);
    rp_spectrum_init(&analyser->spectrum);
    shape_filters(analyser);
    analyser->pending_count = RP_BANDS_WINDOW / 2;
    return analyser;
}

static void measure_pending(rp_band_analyser *analyser, float (*frames)[RP_BAND_COUNT])
{
    rp_lanes power[USED_BINS];
    rp_spectrum_measure(&analyser->spectrum, analyser->pending, RP_BANDS_HOP, power, USED_BINS);
    for (int band = 0; band < RP_BAND_COUNT; band++) {
        const band_filter *filter = &analyser->filters[band];
        float sum[RP_SPECTRUM_LANES] = {0};
        for (int i = 0; i < filter->bin_count; i++) {
            for (int lane = 0; lane < RP_SPECTRUM_LANES; lane++)
                sum[lane] += filter->weights[i] * power[filter->first_bin + i][lane];
        }
        for (int lane = 0; lane < RP_SPECTRUM_LANES; lane++)
            frames[lane][band] = sqrtf(sum[lane]);
    }
}

static bool add_frames(rp_band_analyser *analyser, rp_error *err)
{
    rp_bands *bands = &analyser->bands;
    if (!RP_RESERVE(bands->frames, analyser->capacity_frames, bands->count + RP_SPECTRUM_LANES, err))
        return false;
    measure_pending(analyser, bands->frames + bands->count);
    bands->count += RP_SPECTRUM_LANES;
    analyser->pending_count = RP_BANDS_WINDOW - RP_BANDS_HOP;
    memmove(analyser->pending, analyser->pending + RP_SPECTRUM_LANES * RP_BANDS_HOP,
            analyser->pending_count * sizeof(float));
    return true;
}

bool rp_band_analyser_feed(rp_band_analyser *analyser, const float *samples, size_t count, rp_error *err)
{
    analyser->sample_count += count;
    while (count > 0) {
        size_t room = BATCH_SAMPLES - analyser->pending_count;
        size_t taken = count < room ? count : room;
        memcpy(analyser->pending + analyser->pending_count, samples, taken * sizeof *samples);
        analyser->pending_count += taken;
        samples += taken;
        count -= taken;
        if (taken == room && !add_frames(analyser, err))
            return false;
    }
    return true;
}

bool rp_band_analyser_finish(rp_band_analyser *analyser, rp_bands *out, rp_error *err)
{
    *out = (rp_bands){0};
    size_t count = (analyser->sample_count + RP_BANDS_HOP - 1) / RP_BANDS_HOP;
    while (analyser->bands.count < count) {
        size_t room = BATCH_SAMPLES - analyser->pending_count;
        memset(analyser->pending + analyser->pending_count, 0, room * sizeof(float));
        if (!add_frames(analyser, err))
            return false;
    }
    *out = (rp_bands){analyser->bands.frames, count};
    analyser->bands = (rp_bands){0};
    return true;
}

void rp_band_analyser_free(rp_band_analyser *analyser)
{
    if (!analyser)
        return;
    rp_bands_clear(&analyser->bands);
    free(analyser);
}

void rp_bands_clear(rp_bands *bands)
{
    free(bands->frames);
    *bands = (rp_bands){0};
}
