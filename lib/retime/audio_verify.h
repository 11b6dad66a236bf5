/* audio_verify.h - check an alignment against the onsets of the new recording, before a level follows it. */
#ifndef RP_RETIME_AUDIO_VERIFY_H
#define RP_RETIME_AUDIO_VERIFY_H

#include "level/level.h"
#include "sync/alignment.h"

/* An old onset is heard again if a new one is this near to its place. */
#define RP_SAME_ONSET_S 0.01

/* Where the alignment moves several old onsets in a row, or one beside a joint or in a ritardando, to places
 * at which nothing like them is heard, adds a doubt or widens the cut. */
bool rp_alignment_verify(rp_alignment *alignment, const rp_analysis *old, const rp_analysis *fresh,
                         rp_error *err);

#endif
