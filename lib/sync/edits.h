/* edits.h - take what has dropped out of an alignment's excerpts, and name all that parts them. */
#ifndef RP_SYNC_EDITS_H
#define RP_SYNC_EDITS_H

#include "sync/alignment.h"
#include "sync/match.h"

/* Also fills in the echoes, and doubts the music of what was replaced. */
bool rp_edits_name(rp_alignment *alignment, const rp_pair *pair, rp_error *err);

#endif
