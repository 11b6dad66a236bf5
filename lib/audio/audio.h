/* audio.h - read a recording as a stream of frames, with exact time.
 *
 * Whatever libmpg123, libsndfile or FFmpeg decodes. Frame 0 is time 0: the delay that a file declares is
 * removed, and an untagged MP3 keeps its own, as it does in a game. Chained Ogg files and joined MP3s are
 * read whole. A file that has lost sound is an error, when it is opened or when the fault is reached. Any
 * thread may open a reader; each reader is for one thread at a time. */
#ifndef RP_AUDIO_AUDIO_H
#define RP_AUDIO_AUDIO_H

#include "base/error.h"
#include "base/input.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RP_AUDIO_MIN_RATE_HZ 1000
#define RP_AUDIO_MAX_RATE_HZ 768000
#define RP_AUDIO_MAX_CHANNELS 64
#define RP_AUDIO_MAX_DURATION_S (24 * 3600)

typedef struct rp_audio_info {
    const char *name;    /* for messages; lives as long as the reader */
    const char *format;  /* "WAV", "FLAC", "Vorbis"...; static */
    int rate_hz;         /* frames a second */
    int channels;        /* samples a frame */
    int bits;            /* of a stored sample; 0 in a lossy format */
    int64_t frames_hint; /* for progress and first guesses only; 0 if the file does not say */
    int skipped_frames;  /* of an MP3: its Info header and its delay, which come before time 0 */
} rp_audio_info;

typedef struct rp_audio rp_audio;

/* Opens a path, which it borrows, or standard input for NULL or "-". */
rp_audio *rp_audio_open(const char *path, rp_error *err);
/* Reads an open input from its first byte, spooling it if it is a pipe. Borrows it until the reader is
 * closed, and never moves its file position, so several readers may share one spooled input. */
rp_audio *rp_audio_open_input(rp_input *input, rp_error *err);
/* Harmless on NULL. */
void rp_audio_close(rp_audio *audio);

const rp_audio_info *rp_audio_get_info(const rp_audio *audio);

/* For a caller that adds the channels up: from now on, those in opposite phase come turned over. */
void rp_audio_prepare_mixing(rp_audio *audio);

/* Reads up to max_frames interleaved frames; *frames is less than that only at the end of the recording.
 * Every sample is from -1 to 1: louder ones are clamped, and NaN is 0. A recording with no frame at all is
 * an error. After an error the reader can only be closed. */
bool rp_audio_read(rp_audio *audio, float *samples, size_t max_frames, size_t *frames, rp_error *err);
/* The same in 16 bits, and several times faster on 16-bit files. Deeper integers lose their low bits; floats
 * are multiplied by 32767 and truncated. */
bool rp_audio_read_s16(rp_audio *audio, int16_t *samples, size_t max_frames, size_t *frames, rp_error *err);

/* The frames read so far: at the end, the exact length. */
int64_t rp_audio_frames_read(const rp_audio *audio);
/* How far the reading has come, from 0 to 1. */
double rp_audio_progress(const rp_audio *audio);

#endif
