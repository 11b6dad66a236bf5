/* render.h - writes stretches of a song, with their sounds, as one 16-bit stereo WAV file. */
#ifndef RP_MIX_RENDER_H
#define RP_MIX_RENDER_H

#include "mix/song_reader.h"
#include "mix/takes.h"

#include <stdio.h>

typedef struct rp_balance {
    double song_db, sounds_db;
} rp_balance;

/* What a WAV file holds, in whole minutes. */
double rp_mix_longest_s(int rate_hz);
/* Fails if a WAV file cannot hold so much. */
bool rp_mix_check_length(double length_s, int rate_hz, rp_error *err);
/* The takes' scores must be sorted. If the song ends before the last take does, so does the file, and then
 * the stream must be seekable, for the header. The caller checks the stream for errors. */
bool rp_mix_write_wav(FILE *stream, rp_song_reader *song, const rp_takes *takes, rp_balance balance,
                      rp_error *err);

#endif
