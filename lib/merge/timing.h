/* timing.h - before edits are compared, the three levels must count beats and seconds alike. */
#ifndef RP_MERGE_TIMING_H
#define RP_MERGE_TIMING_H

#include "merge/merge.h"

/* Where each side has a new recording of its own, the one that is not preferred; otherwise NULL. */
rp_level *rp_merge_losing_repair(rp_merge *merge);
/* Sets up a merge that gives the loser's edits, without its repair, in the timing of the base. Its `theirs`
 * is the loser carried back, and its `base` has made the same round trip, so that the trip's traces cancel.
 * Clear *undo even on failure. */
bool rp_merge_prepare_undo(rp_merge *undo, const rp_level *base, const rp_level *loser, bool *is_possible,
                           rp_error *err);
/* Where one side has a new recording, carries the other two levels onto it; then, where one has renumbered
 * the beats, renumbers them. Sets *was_retimed if it did either, and notes a conflict for what may not stay
 * on its music. `was_undone` says that the loser has the timing of the base. */
bool rp_merge_align(rp_merge *merge, bool was_undone, bool *was_retimed, rp_error *err);
/* The side that changed the recording; the preferred one if both or neither did. */
rp_merge_side rp_merge_newer_audio(const rp_merge *merge);

#endif
