/* change.h - name what happened to a recording, from its alignment. */
#ifndef RP_SYNC_CHANGE_H
#define RP_SYNC_CHANGE_H

#include "base/text.h"
#include "sync/alignment.h"

#define RP_DEFAULT_TOLERANCE_MS 10
#define RP_OTHER_SONG_ADVICE "put the level's own song back, or make a new level for this one"

typedef enum rp_change {
    RP_CHANGE_NONE,
    RP_CHANGE_SHIFTED,
    RP_CHANGE_STRETCHED,
    RP_CHANGE_EDITED,
    RP_CHANGE_DIFFERENT
} rp_change;

/* A passage of the old recording that plays at one ratio. */
typedef struct rp_stretched_span {
    double start_s, end_s, ratio;
} rp_stretched_span;

/* Starts zeroed. */
typedef struct rp_stretch_cursor {
    size_t excerpt, knot;
} rp_stretch_cursor;

/* The gravest that applies. */
rp_change rp_change_of(const rp_alignment *alignment, double tolerance_ms);
/* The furthest that any moment has moved. Later is positive. */
double rp_change_worst_s(const rp_alignment *alignment);
/* How far the music before any edit has moved, as at time 0. */
double rp_change_start_shift_s(const rp_alignment *alignment);
/* Gives each passage that plays at another tempo than before, in the new recording's order. */
bool rp_change_next_stretch(const rp_alignment *alignment, rp_stretch_cursor *cursor,
                            rp_stretched_span *stretch);
/* Appends words that follow the file's name, such as "is 25.1 ms later than the level's recording". */
void rp_change_describe(rp_text *text, const rp_alignment *alignment, rp_change change);

#endif
