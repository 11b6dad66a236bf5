/* merge.h - join two designers' edits of one level. */
#ifndef RP_MERGE_MERGE_H
#define RP_MERGE_MERGE_H

#include "level/level.h"

typedef enum rp_merge_side { RP_MERGE_OURS, RP_MERGE_THEIRS } rp_merge_side;
/* NULL-terminated, in the order of the enum. */
extern const char *const rp_merge_side_names[];

typedef struct rp_merge {
    rp_level base, ours, theirs; /* the merge changes them */
    rp_merge_side preferred;     /* whose version stands where both changed one thing */

    rp_level result;
    rp_value *conflicts; /* a list with a sentence for each, or NULL */
} rp_merge;

/* Paths are taken as they stand, so all three levels must belong in one folder. */
bool rp_merge_run(rp_merge *merge, rp_error *err);
/* Clears the inputs too. */
void rp_merge_clear(rp_merge *merge);

/* For lib/merge. */
bool rp_merge_note_conflict(rp_merge *merge, rp_error *err, const char *format, ...) RP_PRINTF(3, 4);

#endif
