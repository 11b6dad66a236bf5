/* trail.h - follow a match both ways, through changes of tempo and small slips, until the music parts. */
#ifndef RP_SYNC_TRAIL_H
#define RP_SYNC_TRAIL_H

#include "sync/match.h"

typedef struct rp_trail {
    rp_time_map map;  /* owned; true to a tick or two, and straight beyond its frames */
    rp_frames frames; /* that matched; empty if the seed was no match at all */
} rp_trail;

typedef struct rp_trails {
    rp_trail *items;
    size_t count, capacity;
} rp_trails;

/* Goes by rhythm alone, from the seed's knot. The caller clears the map, even on failure. */
bool rp_trail_follow(rp_trail *trail, const rp_pair *pair, rp_line seed, rp_error *err);
/* Whether the trail already leads through the line's knot. */
bool rp_trail_holds(const rp_trail *trail, rp_line line);
void rp_trails_remove(rp_trails *trails, size_t index);
void rp_trails_clear(rp_trails *trails);

#endif
