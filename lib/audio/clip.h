/* clip.h - sound in memory, for mixing and playing. */
#ifndef RP_AUDIO_CLIP_H
#define RP_AUDIO_CLIP_H

#include "audio/audio.h"

typedef struct rp_clip {
    float *samples; /* owned; interleaved */
    size_t frames;
    int rate_hz;
    int channels;
} rp_clip;

/* Reads a file, or its first most_s seconds, converted as by rp_converter_new. On failure *clip is zeroed. */
bool rp_clip_read(rp_clip *clip, const char *path, int rate_hz, int channels, double most_s, rp_error *err);
/* Frees the samples and zeroes *clip; harmless on a zeroed clip. */
void rp_clip_clear(rp_clip *clip);

#endif
