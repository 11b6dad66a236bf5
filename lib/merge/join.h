/* join.h - the three-way join of levels that are in one timing. */
#ifndef RP_MERGE_JOIN_H
#define RP_MERGE_JOIN_H

#include "base/index.h"
#include "merge/merge.h"

#define RP_MERGE_NO_LEVEL "the two sides' edits together make no level"

/* Fills `result`, whose marks are left lifted, and uses up the base's events. If `was_retimed`, a difference
 * as small as the error of a re-timing is no edit. Fails if two events of a level share an id. */
bool rp_merge_join(rp_merge *merge, bool was_retimed, rp_error *err);

/* From rp_events_index. */
typedef struct rp_merge_ids {
    rp_index base, ours, theirs;
} rp_merge_ids;

/* The join's first step, so that two runs of the generator are not laid over each other. Where both sides
 * generated anew, it gives the side that is not preferred the base's generated events again, and notes a
 * conflict. It keeps `ids` true. */
bool rp_merge_settle_generated(rp_merge *merge, rp_merge_ids *ids, rp_error *err);

#endif
