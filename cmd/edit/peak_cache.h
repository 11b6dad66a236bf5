/* peak_cache.h - a song's extremes at several scales, so that a column costs the same at any zoom.
 * It grows as the song is decoded. */
#ifndef RP_EDIT_PEAK_CACHE_H
#define RP_EDIT_PEAK_CACHE_H

#include "audio/peaks.h"
#include "transport/song.h"

#define RP_PEAK_SCALES 5

typedef struct rp_peak_bucket {
    float min, max, mean_square;
} rp_peak_bucket;

/* Starts zeroed, but for the song, which may be NULL. */
typedef struct rp_peak_cache {
    const rp_song *song;
    float peak;
    bool is_whole;
    struct rp_peak_scale {
        rp_peak_bucket *items;
        size_t count, capacity;
    } scales[RP_PEAK_SCALES];
} rp_peak_cache;

/* Takes in a few milliseconds' work of what has been decoded. Sets *is_behind if more is waiting. */
bool rp_peak_cache_grow(rp_peak_cache *peaks, bool *is_behind, rp_error *err);
/* The channels are mixed. */
rp_span rp_peak_cache_span(const rp_peak_cache *peaks, double from_s, double to_s);
void rp_peak_cache_clear(rp_peak_cache *peaks);

#endif
