/* outline.h - a song's extremes at several scales, so that a column costs the same at any zoom.
 * It grows as the song is decoded. */
#ifndef RP_EDIT_OUTLINE_H
#define RP_EDIT_OUTLINE_H

#include "audio/peaks.h"
#include "transport/song.h"

#define RP_OUTLINE_SCALES 5

typedef struct rp_outline_bucket {
    float min, max, mean_square;
} rp_outline_bucket;

/* Starts zeroed, but for the song, which may be NULL. */
typedef struct rp_outline {
    const rp_song *song;
    float peak;
    bool is_whole;
    struct rp_outline_scale {
        rp_outline_bucket *items;
        size_t count, capacity;
    } scales[RP_OUTLINE_SCALES];
} rp_outline;

/* Takes in a few milliseconds' work of what has been decoded. Sets *is_behind if more is waiting. */
bool rp_outline_grow(rp_outline *outline, bool *is_behind, rp_error *err);
/* The channels are mixed. */
rp_span rp_outline_span(const rp_outline *outline, double from_s, double to_s);
void rp_outline_clear(rp_outline *outline);

#endif
