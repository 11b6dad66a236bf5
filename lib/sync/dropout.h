/* dropout.h - find the passages of an excerpt whose music is not in its place: silenced, or replaced. */
#ifndef RP_SYNC_DROPOUT_H
#define RP_SYNC_DROPOUT_H

#include "sync/match.h"

/* An excerpt, laid on the sound. */
typedef struct rp_laid_excerpt {
    const rp_time_map *map;
    rp_frames frames;
    rp_frame_match *matches; /* one for each of them */
    bool opens, closes;      /* the new recording, where it may fade */
} rp_laid_excerpt;

typedef struct rp_dropout {
    rp_frames frames;
    bool is_silent; /* otherwise something else plays */
} rp_dropout;

typedef struct rp_dropouts {
    rp_dropout *items;
    size_t count, capacity;
} rp_dropouts;

/* Appends them in order. A fade, a new layer, a lost one and a change of key are none. */
bool rp_dropouts_find(rp_dropouts *dropouts, const rp_laid_excerpt *excerpt, const rp_pair *pair,
                      rp_error *err);

#endif
