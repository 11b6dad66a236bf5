#include "pulse/contrast.h"

#include "audio/rough_log.h"
#include "pulse/layer.h"

#include <math.h>
#include <string.h>

#define LOUDNESS_REACH_FRAMES 500
#define LEVEL_GAIN 64 /* a band this far under the mean amplitude is hardly heard */
#define REACH_FRAMES 64

/* Frames from the start of a step; `end` is the first that is left out. */
typedef struct span {
    int first, end;
} span;

/* Each input is the mean level over one span, less that over another. */
static const span contrasts[RP_CONTRAST_COUNT][2] = {
    {{0, 1}, {-1, 0}},   {{1, 2}, {0, 1}},    {{2, 3}, {1, 2}},  /* attacks */
    {{0, 2}, {-64, 64}}, {{-8, 8}, {0, 0}},   {{2, 6}, {-4, 0}}, /* accents and timbre */
    {{0, 16}, {-16, 0}}, {{0, 64}, {-64, 0}},                    /* changes of note and chord */
};

static double mean_amplitude(const float *frame)
{
    float sums[8] = {0}; /* side by side, for the vectoriser */
    for (int band = 0; band < RP_BAND_COUNT; band += 8)
        for (int i = 0; i < 8; i++)
            sums[i] += frame[band + i];
    return (sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7]) / RP_BAND_COUNT;
}

static double loudness_around(rp_contrast_reader *reader, size_t frame)
{
    const rp_bands *bands = reader->bands;
    while (reader->loudness_end < bands->count && reader->loudness_end <= frame + LOUDNESS_REACH_FRAMES)
        reader->loudness_sum += mean_amplitude(bands->frames[reader->loudness_end++]);
    while (reader->loudness_first + LOUDNESS_REACH_FRAMES < frame)
        reader->loudness_sum -= mean_amplitude(bands->frames[reader->loudness_first++]);
    return fmax(reader->loudness_sum, 0) / (double)(reader->loudness_end - reader->loudness_first);
}

/* log2 of a value from 1 up, as an activation. */
static int32_t level_of(float value)
{
    return (int32_t)(rp_rough_log2(value) * RP_LAYER_ONE + 0.5F);
}

/* Totals wrap around, which their differences survive; before the first frame they are still zero. */
static uint32_t *totals_before(rp_contrast_reader *reader, size_t frame)
{
    return reader->totals[frame % RP_CONTRAST_RING_FRAMES];
}

static void sum_next_frame(rp_contrast_reader *reader)
{
    size_t frame = reader->summed_frames++;
    uint32_t totals[RP_BAND_COUNT];
    memcpy(totals, totals_before(reader, frame), sizeof totals);
    if (frame < reader->bands->count) {
        float gain = (float)(LEVEL_GAIN / (loudness_around(reader, frame) + 1e-9));
        for (int band = 0; band < RP_BAND_COUNT; band++)
            totals[band] += level_of(1 + reader->bands->frames[frame][band] * gain);
    }
    memcpy(totals_before(reader, frame + 1), totals, sizeof totals);
}

static void mean_levels(rp_contrast_reader *reader, span over, float *restrict means)
{
    const uint32_t *before = totals_before(reader, reader->frame + over.first);
    const uint32_t *after = totals_before(reader, reader->frame + over.end);
    float share = over.end > over.first ? 1.0f / (float)(over.end - over.first) : 0;
    for (int band = 0; band < RP_BAND_COUNT; band++)
        means[band] = (float)(int32_t)(after[band] - before[band]) * share;
}

void rp_contrast_read(rp_contrast_reader *reader, int16_t out[RP_BAND_COUNT][RP_CONTRAST_COUNT])
{
    while (reader->summed_frames < reader->frame + REACH_FRAMES)
        sum_next_frame(reader);
    for (int i = 0; i < RP_CONTRAST_COUNT; i++) {
        float levels[RP_BAND_COUNT], baselines[RP_BAND_COUNT];
        mean_levels(reader, contrasts[i][0], levels);
        mean_levels(reader, contrasts[i][1], baselines);
        for (int band = 0; band < RP_BAND_COUNT; band++)
            out[band][i] = (int16_t)(levels[band] - baselines[band]);
    }
    reader->frame += RP_CONTRAST_STEP_FRAMES;
}
