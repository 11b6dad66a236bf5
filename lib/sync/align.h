/* align.h - lay a sound on the fingerprint of an older recording, and name the edits between them.
 *
 * A guide tells how the two usually differ. Trails are followed from there and from wherever the sound is
 * still unexplained, and a route is chosen among them. Its lags are measured and straightened into exact time
 * maps, whose joints are placed. Last, every frame is compared in its place, to find what has dropped out. */
#ifndef RP_SYNC_ALIGN_H
#define RP_SYNC_ALIGN_H

#include "sync/alignment.h"
#include "sync/match.h"

/* Of `pair`, only the recordings need be filled in. On failure *alignment is zeroed. */
bool rp_align(rp_alignment *alignment, rp_pair pair, rp_error *err);

#endif
