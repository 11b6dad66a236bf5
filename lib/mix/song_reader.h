/* song_reader.h - the song under a mix: stereo frames at its own rate, decoded as they are asked for. */
#ifndef RP_MIX_SONG_READER_H
#define RP_MIX_SONG_READER_H

#include "audio/convert.h"
#include "mix/sounds.h"

#include <stdio.h>

/* Zeroed but for its rate, it is silence without end. Once open, it must stay in place. */
typedef struct rp_song_reader {
    int rate_hz;
    double stated_s; /* the length that the file claims, or 0 */
    bool has_end;    /* the end has been reached, and end_frame is the true length */
    int64_t end_frame;

    /* The rest is its own. */
    rp_input input;
    rp_audio *audio;
    rp_converter *converter;
    int64_t position;
    FILE *kept; /* the frames from kept_first on, in a temporary file */
    int64_t kept_first;
} rp_song_reader;

/* Borrows the path. Close the reader afterwards, even on failure. */
bool rp_song_reader_open(rp_song_reader *song, const char *path, rp_error *err);
void rp_song_reader_close(rp_song_reader *song);

/* Before any read: decodes as far as to_s, to find an end or damage there. With `keep`, the frames from
 * from_s to to_s can then be read in any order; without, the song is decoded again. */
bool rp_song_reader_scan(rp_song_reader *song, double from_s, double to_s, bool keep, rp_error *err);
/* Reads go forward only, unless the frames were kept. Before frame 0 is silence. *frames is less than
 * `wanted` only at the end of the song. */
bool rp_song_reader_read(rp_song_reader *song, int64_t first_frame, float *samples, size_t wanted,
                         size_t *frames, rp_error *err);

#endif
