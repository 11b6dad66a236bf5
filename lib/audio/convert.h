/* convert.h - stream a recording at another rate and channel count, with no shift in time.
 *
 * With the file's own channel count the channels are kept; with any other, each one gets the mean of the
 * file's. Resampling may overshoot full scale a little. */
#ifndef RP_AUDIO_CONVERT_H
#define RP_AUDIO_CONVERT_H

#include "audio/audio.h"

typedef struct rp_converter rp_converter;

/* Borrows the reader until the converter is freed. */
rp_converter *rp_converter_new(rp_audio *audio, int rate_hz, int channels, rp_error *err);
/* Resamples at a quarter of the cost, and is true only in the lower half of the band. */
rp_converter *rp_converter_new_rough(rp_audio *audio, int rate_hz, int channels, rp_error *err);
/* Reads up to max_frames interleaved frames; *frames is less than that only at the end. */
bool rp_converter_read(rp_converter *converter, float *samples, size_t max_frames, size_t *frames,
                       rp_error *err);
/* Harmless on NULL. */
void rp_converter_free(rp_converter *converter);

/* For analysis: one channel, handed over in blocks. */

/* The size of every block but the last. */
#define RP_MONO_BLOCK_FRAMES 16384

typedef struct rp_mono_block {
    const float *samples; /* the mean of the channels; valid during the call only */
    size_t count;         /* 1 to RP_MONO_BLOCK_FRAMES */
    int64_t first;        /* samples[0] sounds at first / rate_hz seconds */
    double progress;      /* 0 to 1 */
} rp_mono_block;

/* Called on the caller's thread, in order. Fills *err and returns false to stop the stream. */
typedef bool rp_mono_sink(void *context, const rp_mono_block *block, rp_error *err);

/* Reads a newly opened recording to its end, resampled as by rp_converter_new_rough. Given two cores, a
 * second thread decodes while the sink works; the blocks are the same either way. Afterwards
 * rp_audio_frames_read() is the exact length, at the file's own rate. The sink must not use the reader. */
bool rp_mono_stream(rp_audio *audio, int rate_hz, rp_mono_sink *sink, void *context, rp_error *err);

#endif
