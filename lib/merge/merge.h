/* merge.h - join two designers' edits of one level. */
#ifndef RP_MERGE_MERGE_H
#define RP_MERGE_MERGE_H

#include "level/level.h"

typedef enum rp_side { RP_SIDE_OURS, RP_SIDE_THEIRS } rp_side;
/* NULL-terminated, in the order of the enum. */
extern const char *const rp_side_names[];

typedef struct rp_merge {
    rp_level base, ours, theirs; /* the merge re-times them; the caller clears them */
    rp_side preferred;           /* whose version stands where both changed one thing */

    rp_level result;
    json_t *conflicts; /* a sentence for each */
} rp_merge;

/* Paths are taken as they stand, so all three levels must belong in one folder. */
bool rp_merge_run(rp_merge *merge, rp_error *err);
/* Clears the inputs too. */
void rp_merge_clear(rp_merge *merge);

#endif
