/* resample.h - change the rate of a stream of frames, with no shift in time. */
#ifndef RP_AUDIO_RESAMPLE_H
#define RP_AUDIO_RESAMPLE_H

#include "base/error.h"

typedef struct rp_resampler rp_resampler;

rp_resampler *rp_resampler_new(int from_hz, int to_hz, size_t lanes, size_t max_put_frames, bool is_rough,
                               rp_error *err);
/* Takes interleaved frames; none marks the end. Call it only when rp_resampler_get has run dry. */
void rp_resampler_put(rp_resampler *resampler, const float *samples, size_t frames);
/* Gives the frames that are ready, up to max_frames. In all they last as long as those put, to the nearest
 * frame. */
size_t rp_resampler_get(rp_resampler *resampler, float *samples, size_t max_frames);
/* Harmless on NULL. */
void rp_resampler_free(rp_resampler *resampler);

#endif
