#include "transport/song.h"

#include "audio/convert.h"
#include "base/memory.h"
#include "mix/sounds.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define BLOCK_FRAMES 32768
#define BLOCK_COUNT (RP_SONG_MAX_FRAMES / BLOCK_FRAMES)
#define FULL_SCALE 32768.0F

struct rp_song {
    rp_audio *audio;
    rp_converter *converter;
    int rate_hz;
    pthread_t thread;
    bool has_thread;
    atomic_bool decoding, closing;
    /* Blocks never move, and one is counted only once it is filled: so readers need no lock. */
    _Atomic int64_t frames;
    int16_t *blocks[BLOCK_COUNT];
    float decoded[BLOCK_FRAMES * RP_MIX_CHANNELS];
    bool ok; /* this and `error` are set before `decoding` turns false */
    rp_error error;
};

static bool keep_block(rp_song *song, size_t frames, rp_error *err)
{
    if (song->frames == RP_SONG_MAX_FRAMES)
        return rp_fail(err, "%s: longer than %.1f hours, the most that can be played; cut it into parts",
                       rp_audio_get_info(song->audio)->name, rp_song_decoded_s(song) / 3600);
    int16_t *block = rp_alloc(frames, RP_MIX_CHANNELS * sizeof *block, err);
    if (!block)
        return false;
    for (size_t i = 0; i < frames * RP_MIX_CHANNELS; i++) {
        float value = song->decoded[i] * FULL_SCALE;
        block[i] = (int16_t)(value > INT16_MAX ? INT16_MAX : value < INT16_MIN ? INT16_MIN : value);
    }
    song->blocks[song->frames / BLOCK_FRAMES] = block;
    song->frames += (int64_t)frames;
    return true;
}

static void *decode(void *context)
{
    rp_song *song = context;
    size_t frames = BLOCK_FRAMES;
    bool ok = true;
    while (ok && frames == BLOCK_FRAMES && !song->closing)
        ok = rp_converter_read(song->converter, song->decoded, BLOCK_FRAMES, &frames, &song->error) &&
             (frames == 0 || keep_block(song, frames, &song->error));
    song->ok = ok;
    song->decoding = false;
    return NULL;
}

static bool start(rp_song *song, const char *path, rp_error *err)
{
    song->audio = rp_audio_open(path, err);
    if (!song->audio)
        return false;
    int rate_hz = rp_audio_get_info(song->audio)->rate_hz;
    song->rate_hz = rate_hz >= 22050 && rate_hz <= 96000 ? rate_hz : 48000;
    song->converter = rp_converter_new(song->audio, song->rate_hz, RP_MIX_CHANNELS, err);
    if (!song->converter)
        return false;
    song->decoding = true;
    song->has_thread = pthread_create(&song->thread, NULL, decode, song) == 0;
    if (!song->has_thread)
        decode(song);
    return true;
}

rp_song *rp_song_open(const char *path, rp_error *err)
{
    rp_song *song = rp_alloc(1, sizeof *song, err);
    if (song && !start(song, path, err)) {
        rp_song_close(song);
        return NULL;
    }
    return song;
}

void rp_song_close(rp_song *song)
{
    if (!song)
        return;
    song->closing = true;
    if (song->has_thread)
        pthread_join(song->thread, NULL);
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        free(song->blocks[i]);
    rp_converter_free(song->converter);
    rp_audio_close(song->audio);
    free(song);
}

int rp_song_rate_hz(const rp_song *song)
{
    return song->rate_hz;
}

double rp_song_decoded_s(const rp_song *song)
{
    return (double)song->frames / song->rate_hz;
}

bool rp_song_is_decoding(const rp_song *song)
{
    return song->decoding;
}

bool rp_song_ok(const rp_song *song, rp_error *err)
{
    if (song->decoding || song->ok)
        return true;
    *err = song->error;
    return false;
}

void rp_song_read(const rp_song *song, int64_t first_frame, float *samples, size_t frames)
{
    int64_t decoded = song->frames;
    memset(samples, 0, frames * RP_MIX_CHANNELS * sizeof *samples);
    for (size_t i = 0; i < frames; i++) {
        int64_t frame = first_frame + (int64_t)i;
        if (frame < 0 || frame >= decoded)
            continue;
        const int16_t *stored = song->blocks[frame / BLOCK_FRAMES] + frame % BLOCK_FRAMES * RP_MIX_CHANNELS;
        for (int channel = 0; channel < RP_MIX_CHANNELS; channel++)
            samples[i * RP_MIX_CHANNELS + channel] = stored[channel] / FULL_SCALE;
    }
}
