#include "audio/clip.h"

#include "audio/convert.h"
#include "base/memory.h"

#include <math.h>

enum { BLOCK_FRAMES = 16384 };

bool rp_clip_read(rp_clip *clip, const char *path, int rate_hz, int channels, double most_s, rp_error *err)
{
    *clip = (rp_clip){.rate_hz = rate_hz, .channels = channels};
    rp_audio *audio = rp_audio_open(path, err);
    rp_converter *converter = audio ? rp_converter_new(audio, rate_hz, channels, err) : NULL;
    size_t most = (size_t)llround(most_s * rate_hz), capacity = 0, width = (size_t)channels;
    bool ok = converter != NULL;
    for (size_t frames = BLOCK_FRAMES; ok && frames == BLOCK_FRAMES; clip->frames += frames) {
        size_t wanted = most - clip->frames < BLOCK_FRAMES ? most - clip->frames : BLOCK_FRAMES;
        ok = RP_RESERVE(clip->samples, capacity, (clip->frames + wanted) * width, err) &&
             rp_converter_read(converter, clip->samples + clip->frames * width, wanted, &frames, err);
    }
    rp_converter_free(converter);
    rp_audio_close(audio);
    if (!ok)
        rp_clip_clear(clip);
    return ok;
}

void rp_clip_clear(rp_clip *clip)
{
    free(clip->samples);
    *clip = (rp_clip){0};
}
