/* align.h - lay a sound on the fingerprint of an older recording, and name the edits between them.
 *
 * A guide tells how the two usually differ. Trails are followed from there and from wherever the sound is
 * still unexplained, and a route is chosen among them. Its lags are measured and straightened into exact time
 * maps, whose joints are placed. Last, every frame is compared in its place, to find what has dropped out. */
#ifndef RP_SYNC_ALIGN_H
#define RP_SYNC_ALIGN_H

#include "sync/alignment.h"
#include "sync/lag.h"
#include "sync/probe.h"

/* Of `pair`, only the recordings need be filled in. On failure *alignment is zeroed. */
bool rp_align(rp_alignment *alignment, rp_pair pair, rp_error *err);

/* ---- The guide: the first and best trail, which tells how the sound usually differs from the print. */

/* Searches at any ratio, and fills in the ratio, transposition and usual likeness of the prober's `pair`.
 * The trail has no frames if nothing matched. The caller clears its map, even on failure. */
bool rp_guide_find(rp_trail *guide, rp_pair *pair, const rp_prober *prober, rp_error *err);

/* ---- The search: better trails, wherever the route explains the sound less well than is usual. */

/* The route holds the guide's trail, and gets its legs. */
bool rp_route_search(rp_route *route, const rp_prober *prober, rp_error *err);

/* ---- The fewest straight lines that explain the lags. */

/* Appends exact trails in the sound's order: lines that meet make one, and an edit starts the next. */
bool rp_straighten(rp_trails *trails, const rp_lags *lags, const rp_pair *pair, rp_error *err);

/* ---- Detours. When a layer is taken out, a chorus may become more like another chorus than like its old
 * self. But the music around it has not moved, and the other chorus is in its own place too, so nothing was
 * cut or repeated. */

/* Removes trails that only borrow the frames of others: their part of the sound is the old music, or is new.
 */
void rp_detours_remove(rp_trails *trails, const rp_pair *pair);

/* ---- Joints: the frame at which each exact trail gives way to the next, and how sure that is. */

/* Takes the trails' maps, and gives the alignment excerpts that reach from one end of the recordings to the
 * other. A trail is dropped if a neighbour explains its music as well. Where the sound is the same on both
 * trails, a joint has no one place, and that span is added to the doubts. */
bool rp_joints_place(rp_alignment *alignment, rp_trails *trails, const rp_pair *pair, rp_error *err);

/* ---- Edits: what has dropped out of the excerpts is taken out, and all that parts them is named. */

/* Also fills in the echoes, and doubts the music of what was replaced. */
bool rp_edits_name(rp_alignment *alignment, const rp_pair *pair, rp_error *err);

#endif
