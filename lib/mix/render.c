#include "mix/render.h"

#include "mix/limiter.h"

#include <math.h>

#define BLOCK_FRAMES 2048
#define FRAME_BYTES ((size_t)RP_MIX_CHANNELS * 2)
#define HEADER_BYTES 44

static const size_t MAX_WAV_FRAMES = (UINT32_MAX - HEADER_BYTES) / FRAME_BYTES;

typedef struct writer {
    FILE *stream;
    rp_limiter limiter;
    size_t frames_to_drop; /* the limiter's delay, which must not shift the music */
    int64_t frames;        /* written so far */
} writer;

static void put_little_endian(FILE *stream, uint32_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        putc((int)(value >> 8 * i & 0xff), stream);
}

/* libsndfile would seek back to fill in the length, which a pipe does not allow. */
static void put_header(FILE *stream, uint32_t rate_hz, uint32_t frames)
{
    fputs("RIFF", stream);
    put_little_endian(stream, HEADER_BYTES - 8 + frames * FRAME_BYTES, 4);
    fputs("WAVEfmt ", stream);
    put_little_endian(stream, 16, 4); /* the size of this chunk */
    put_little_endian(stream, 1, 2);  /* integer samples */
    put_little_endian(stream, RP_MIX_CHANNELS, 2);
    put_little_endian(stream, rate_hz, 4);
    put_little_endian(stream, rate_hz * FRAME_BYTES, 4);
    put_little_endian(stream, FRAME_BYTES, 2);
    put_little_endian(stream, 16, 2); /* bits a sample */
    fputs("data", stream);
    put_little_endian(stream, frames * FRAME_BYTES, 4);
}

static void put_frames(writer *out, float *samples, size_t frames)
{
    rp_limiter_run(&out->limiter, samples, frames);
    size_t dropped = frames < out->frames_to_drop ? frames : out->frames_to_drop;
    out->frames_to_drop -= dropped;
    unsigned char bytes[BLOCK_FRAMES * FRAME_BYTES];
    for (size_t i = 0; i < frames * RP_MIX_CHANNELS; i++) {
        uint16_t sample = (uint16_t)lrintf(samples[i] * 32768);
        bytes[2 * i] = (unsigned char)sample;
        bytes[2 * i + 1] = (unsigned char)(sample >> 8);
    }
    out->frames += (int64_t)fwrite(bytes + dropped * FRAME_BYTES, FRAME_BYTES, frames - dropped, out->stream);
}

static float gain_of(double db)
{
    return (float)pow(10, db / 20);
}

static bool put_take(writer *out, rp_song_reader *song, const rp_take *take, rp_balance balance,
                     rp_error *err)
{
    int rate_hz = song->rate_hz;
    rp_mixer mixer;
    rp_mixer_init(&mixer, rate_hz);
    mixer.gain = gain_of(balance.sounds_db);
    rp_mixer_set_score(&mixer, &take->score);
    rp_mixer_seek(&mixer, take->from_s, 1);

    float samples[BLOCK_FRAMES * RP_MIX_CHANNELS], song_gain = gain_of(balance.song_db);
    int64_t frame = llround(take->from_s * rate_hz), end = llround(take->to_s * rate_hz);
    for (size_t frames = 1; frames && frame < end && !ferror(out->stream); frame += (int64_t)frames) {
        size_t wanted = end - frame < BLOCK_FRAMES ? (size_t)(end - frame) : BLOCK_FRAMES;
        if (!rp_song_reader_read(song, frame, samples, wanted, &frames, err))
            return false;
        for (size_t i = 0; i < frames * RP_MIX_CHANNELS; i++)
            samples[i] *= song_gain;
        rp_mixer_add(&mixer, samples, frames);
        put_frames(out, samples, frames);
    }
    return true;
}

double rp_mix_longest_s(int rate_hz)
{
    return floor((double)MAX_WAV_FRAMES / rate_hz / 60) * 60;
}

bool rp_mix_check_length(double length_s, int rate_hz, rp_error *err)
{
    return length_s <= rp_mix_longest_s(rate_hz) ||
           rp_fail(err,
                   "the mix would last %.0f minutes, and a WAV file holds %.0f; give a range with --from and "
                   "--to",
                   ceil(length_s / 60), rp_mix_longest_s(rate_hz) / 60);
}

bool rp_mix_write_wav(FILE *stream, rp_song_reader *song, const rp_takes *takes, rp_balance balance,
                      rp_error *err)
{
    int rate_hz = song->rate_hz;
    int64_t planned = 0;
    for (size_t i = 0; i < takes->count; i++)
        planned += llround(takes->items[i].to_s * rate_hz) - llround(takes->items[i].from_s * rate_hz);

    writer out = {.stream = stream, .frames_to_drop = RP_LIMITER_DELAY_FRAMES};
    rp_limiter_init(&out.limiter, rate_hz);
    put_header(stream, (uint32_t)rate_hz, (uint32_t)planned);
    for (size_t i = 0; i < takes->count; i++)
        if (!put_take(&out, song, &takes->items[i], balance, err))
            return false;
    float silence[RP_LIMITER_DELAY_FRAMES * RP_MIX_CHANNELS] = {0};
    put_frames(&out, silence, RP_LIMITER_DELAY_FRAMES);
    if (out.frames == planned || fflush(stream) != 0 || ferror(stream))
        return true;
    if (fseek(stream, 0, SEEK_SET) != 0)
        return rp_fail(err, "%s: changed while it was read", song->input.name);
    put_header(stream, (uint32_t)rate_hz, (uint32_t)out.frames);
    return true;
}
