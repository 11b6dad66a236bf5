/* convert.c - mix the channels, then resample, then spread them. */
#include "audio/convert.h"

#include "audio/resample.h"
#include "base/memory.h"

#include <string.h>

enum { BLOCK_SAMPLES = 16384, LEAST_RATE_HZ = 100 };

struct rp_converter {
    rp_audio *audio;
    size_t channels;         /* that the caller gets */
    size_t lanes;            /* that are resampled: the file's channels, or their mean alone */
    rp_resampler *resampler; /* NULL if the rate stays */
    bool has_ended;
    size_t block_used, block_frames;
    float block[BLOCK_SAMPLES];
    int16_t pairs[BLOCK_SAMPLES];
};

static rp_converter *make(rp_audio *audio, int rate_hz, int channels, bool is_rough, rp_error *err)
{
    if (rate_hz < LEAST_RATE_HZ || rate_hz > RP_AUDIO_MAX_RATE_HZ || channels < 1 ||
        channels > RP_AUDIO_MAX_CHANNELS) {
        rp_error_set(err, "cannot convert audio to %d channels at %d Hz", channels, rate_hz);
        return NULL;
    }
    rp_converter *converter = rp_alloc(1, sizeof *converter, err);
    if (!converter)
        return NULL;
    const rp_audio_info *info = rp_audio_get_info(audio);
    converter->audio = audio;
    converter->channels = (size_t)channels;
    converter->lanes = channels == info->channels ? (size_t)channels : 1;
    if (converter->lanes == 1)
        rp_audio_prepare_mixing(audio);
    if (rate_hz == info->rate_hz)
        return converter;
    converter->resampler =
        rp_resampler_new(info->rate_hz, rate_hz, converter->lanes, BLOCK_SAMPLES, is_rough, err);
    if (converter->resampler)
        return converter;
    free(converter);
    return NULL;
}

rp_converter *rp_converter_new(rp_audio *audio, int rate_hz, int channels, rp_error *err)
{
    return make(audio, rate_hz, channels, false, err);
}

rp_converter *rp_converter_new_rough(rp_audio *audio, int rate_hz, int channels, rp_error *err)
{
    return make(audio, rate_hz, channels, true, err);
}

void rp_converter_free(rp_converter *converter)
{
    if (converter)
        rp_resampler_free(converter->resampler);
    free(converter);
}

static inline void mix_down(float *samples, size_t frames, size_t channels)
{
    for (size_t frame = 0; frame < frames; frame++) {
        float sum = samples[frame * channels];
        for (size_t channel = 1; channel < channels; channel++)
            sum += samples[frame * channels + channel];
        samples[frame] = sum / (float)channels;
    }
}

/* Backwards, since it is done in place. */
static void spread(float *samples, size_t frames, size_t channels)
{
    for (size_t i = frames * channels; i-- > 0;)
        samples[i] = samples[i / channels];
}

/* The usual case. It gives the same bits as the other way, by a loop of fixed length that becomes vector
 * code. */
static bool read_mean_of_s16_stereo(rp_converter *converter, size_t *frames, rp_error *err)
{
    if (!rp_audio_read_s16(converter->audio, converter->pairs, BLOCK_SAMPLES / 2, frames, err))
        return false;
    for (size_t i = 0; i < BLOCK_SAMPLES / 2; i++)
        converter->block[i] = (float)(converter->pairs[2 * i] + converter->pairs[2 * i + 1]) / 65536;
    return true;
}

static bool read_lanes(rp_converter *converter, size_t *frames, rp_error *err)
{
    const rp_audio_info *info = rp_audio_get_info(converter->audio);
    size_t channels = (size_t)info->channels;
    if (converter->lanes == 1 && channels == 2 && info->bits == 16)
        return read_mean_of_s16_stereo(converter, frames, err);
    if (!rp_audio_read(converter->audio, converter->block, BLOCK_SAMPLES / channels, frames, err))
        return false;
    if (converter->lanes == 1 && channels == 2) /* a constant spares a loop and a division */
        mix_down(converter->block, *frames, 2);
    else if (converter->lanes != channels)
        mix_down(converter->block, *frames, channels);
    return true;
}

static bool refill(rp_converter *converter, rp_error *err)
{
    size_t frames = 0;
    if (!read_lanes(converter, &frames, err))
        return false;
    if (converter->resampler)
        rp_resampler_put(converter->resampler, converter->block, frames);
    converter->block_used = 0;
    converter->block_frames = frames;
    converter->has_ended = frames == 0;
    return true;
}

static size_t take_ready(rp_converter *converter, float *samples, size_t room)
{
    if (converter->resampler)
        return rp_resampler_get(converter->resampler, samples, room);
    size_t frames = converter->block_frames - converter->block_used;
    if (frames > room)
        frames = room;
    memcpy(samples, converter->block + converter->block_used * converter->lanes,
           frames * converter->lanes * sizeof *samples);
    converter->block_used += frames;
    return frames;
}

bool rp_converter_read(rp_converter *converter, float *samples, size_t max_frames, size_t *frames,
                       rp_error *err)
{
    for (*frames = 0;;) {
        *frames += take_ready(converter, samples + *frames * converter->lanes, max_frames - *frames);
        if (*frames == max_frames || converter->has_ended)
            break;
        if (!refill(converter, err))
            return false;
    }
    if (converter->lanes != converter->channels)
        spread(samples, *frames, converter->channels);
    return true;
}
