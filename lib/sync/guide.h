/* guide.h - the first and best trail, which tells how a sound usually differs from a fingerprint. */
#ifndef RP_SYNC_GUIDE_H
#define RP_SYNC_GUIDE_H

#include "sync/probe.h"
#include "sync/trail.h"

/* Searches at any ratio, and fills in the ratio, transposition and usual likeness of the prober's `pair`.
 * The trail has no frames if nothing matched. The caller clears its map, even on failure. */
bool rp_guide_find(rp_trail *guide, rp_pair *pair, const rp_prober *prober, rp_error *err);

#endif
