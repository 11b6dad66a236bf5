#include "mix/song_reader.h"

#include "base/number.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_FRAMES = 4096, FRAME_BYTES = RP_MIX_CHANNELS * sizeof(float) };

static bool start_decoding(rp_song_reader *song, rp_error *err)
{
    rp_converter_free(song->converter);
    rp_audio_close(song->audio);
    song->converter = NULL;
    song->position = 0;
    song->audio = rp_audio_open_input(&song->input, err);
    if (!song->audio)
        return false;
    const rp_audio_info *info = rp_audio_get_info(song->audio);
    song->rate_hz = info->rate_hz;
    song->stated_s = (double)info->frames_hint / info->rate_hz;
    song->converter = rp_converter_new(song->audio, info->rate_hz, RP_MIX_CHANNELS, err);
    return song->converter != NULL;
}

bool rp_song_reader_open(rp_song_reader *song, const char *path, rp_error *err)
{
    *song = (rp_song_reader){0};
    return rp_input_open(&song->input, path, err) && start_decoding(song, err);
}

void rp_song_reader_close(rp_song_reader *song)
{
    if (song->kept)
        fclose(song->kept);
    rp_converter_free(song->converter);
    rp_audio_close(song->audio);
    rp_input_close(&song->input);
    *song = (rp_song_reader){0};
}

static bool decode(rp_song_reader *song, float *samples, size_t wanted, size_t *frames, rp_error *err)
{
    if (!rp_converter_read(song->converter, samples, wanted, frames, err))
        return false;
    song->position += (int64_t)*frames;
    if (*frames < wanted) {
        song->has_end = true;
        song->end_frame = song->position;
    }
    return true;
}

static bool fail_to_keep(const rp_song_reader *song, rp_error *err)
{
    return rp_fail_errno(err, "%s: cannot keep a decoded copy (set TMPDIR)", song->input.name);
}

/* By decoding, since seeking is not exact in every format. What is passed goes to `copy`, if there is one. */
static bool advance(rp_song_reader *song, int64_t end, FILE *copy, rp_error *err)
{
    float samples[BLOCK_FRAMES * RP_MIX_CHANNELS];
    for (size_t frames = 1; frames && song->position < end;) {
        int64_t left = end - song->position;
        if (!decode(song, samples, left < BLOCK_FRAMES ? (size_t)left : BLOCK_FRAMES, &frames, err))
            return false;
        if (copy && (fwrite(samples, FRAME_BYTES, frames, copy) < frames || fflush(copy) != 0))
            return fail_to_keep(song, err);
    }
    return true;
}

static int64_t frame_at(const rp_song_reader *song, double time_s)
{
    return llround(rp_clamp(time_s, 0, RP_AUDIO_MAX_DURATION_S + 1) * song->rate_hz);
}

bool rp_song_reader_scan(rp_song_reader *song, double from_s, double to_s, bool keep, rp_error *err)
{
    if (!keep)
        return advance(song, frame_at(song, to_s), NULL, err) && start_decoding(song, err);
    int fd = rp_scratch_open(song->input.name, err);
    if (fd < 0)
        return false;
    song->kept = fdopen(fd, "w+");
    if (!song->kept) {
        close(fd);
        return rp_fail_memory(err);
    }
    song->kept_first = frame_at(song, from_s);
    return advance(song, song->kept_first, NULL, err) && advance(song, frame_at(song, to_s), song->kept, err);
}

static bool read_kept(rp_song_reader *song, int64_t first_frame, float *samples, size_t wanted,
                      size_t *frames, rp_error *err)
{
    if (fseeko(song->kept, (first_frame - song->kept_first) * FRAME_BYTES, SEEK_SET) != 0)
        return fail_to_keep(song, err);
    *frames = fread(samples, FRAME_BYTES, wanted, song->kept);
    return !ferror(song->kept) || fail_to_keep(song, err);
}

bool rp_song_reader_read(rp_song_reader *song, int64_t first_frame, float *samples, size_t wanted,
                         size_t *frames, rp_error *err)
{
    size_t silent = song->audio ? (size_t)rp_clamp((double)-first_frame, 0, (double)wanted) : wanted;
    memset(samples, 0, silent * FRAME_BYTES);
    samples += silent * RP_MIX_CHANNELS;
    first_frame += (int64_t)silent;
    *frames = 0;
    bool ok =
        silent == wanted || (song->kept ? read_kept(song, first_frame, samples, wanted - silent, frames, err)
                                        : advance(song, first_frame, NULL, err) &&
                                              decode(song, samples, wanted - silent, frames, err));
    *frames += silent;
    return ok;
}
