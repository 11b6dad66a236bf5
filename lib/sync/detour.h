/* detour.h - undo a route's excursions to other places where the same music plays.
 *
 * When a layer is taken out, a chorus may become more like another chorus than like its old self. But the
 * music around it has not moved, and the other chorus is in its own place too, so nothing was cut or
 * repeated.
 */
#ifndef RP_SYNC_DETOUR_H
#define RP_SYNC_DETOUR_H

#include "sync/trail.h"

/* Removes trails that only borrow the frames of others: their part of the sound is the old music, or is new.
 */
void rp_detours_remove(rp_trails *trails, const rp_pair *pair);

#endif
