/* song.h - a recording that is decoded into memory in the background, and can be read meanwhile.
 * Any thread may call anything here, until the song is closed. */
#ifndef RP_TRANSPORT_SONG_H
#define RP_TRANSPORT_SONG_H

#include "base/error.h"

#include <stdint.h>

/* 2 GiB of 16-bit stereo: three hours at 48 kHz. */
#define RP_SONG_MAX_FRAMES ((int64_t)1 << 29)

typedef struct rp_song rp_song;

/* Returns as soon as the file is known to be audio. */
rp_song *rp_song_open(const char *path, rp_error *err);
/* Harmless on NULL. */
void rp_song_close(rp_song *song);

/* The file's own, unless that is outside what sound devices take. */
int rp_song_rate_hz(const rp_song *song);
/* How much has been decoded: the whole length, once rp_song_is_decoding is false. */
double rp_song_decoded_s(const rp_song *song);
bool rp_song_is_decoding(const rp_song *song);
/* Fails if the decoding has stopped on an error. What came before the error can still be read. */
bool rp_song_ok(const rp_song *song, rp_error *err);

/* Interleaved stereo. Frames before 0, or past what has been decoded, are silent. It never waits. */
void rp_song_read(const rp_song *song, int64_t first_frame, float *samples, size_t frames);

#endif
