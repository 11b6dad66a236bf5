/* same_song.h - whether two recordings are of one piece of music. */
#ifndef RP_SYNC_SAME_SONG_H
#define RP_SYNC_SAME_SONG_H

#include "sync/alignment.h"
#include "sync/probe.h"
#include "sync/trail.h"

#define RP_LEAST_RHYTHM 0.25

/* Whether the guide is long and alike enough to go on. */
bool rp_guide_is_promising(const rp_trail *guide, const rp_pair *pair);
/* Whether so many seconds are enough of the shorter recording. */
bool rp_same_song_share(const rp_pair *pair, double matched_s);
/* The last word. `guide_harmony` is the likeness before any edit was tried. */
bool rp_same_song(const rp_alignment *alignment, const rp_prober *prober, double guide_harmony);
/* Silence or a steady tone has no timing to lose, so only its length can tell. */
bool rp_same_blank(const rp_pair *pair);

#endif
