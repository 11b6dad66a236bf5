/* timing.h - how early or late the level is along the song. */
#ifndef RP_CHECK_TIMING_H
#define RP_CHECK_TIMING_H

#include "sync/alignment.h"
#include "sync/fit.h"

/* How far from a grid line a player may put the note that belongs to it. */
#define RP_GROOVE_REACH_S 0.06

typedef struct rp_timing_error {
    double time_s;
    double error_ms; /* the level against the sound: negative is early */
} rp_timing_error;

/* Starts zeroed. */
typedef struct rp_timing {
    rp_timing_error *items; /* in order of time */
    size_t count, capacity;
    bool is_of_beats;        /* no event had an onset to be measured against */
    size_t unmeasured_count; /* presses with no onset near */
    double median_ms;
    rp_timing_error worst;
} rp_timing;

/* Measures each event against the onset that `fit` pairs it with, where `alignment` says that onset now is.
 * `alignment` is NULL if the onsets are those of the sound. There must be some. */
bool rp_timing_measure(rp_timing *timing, const rp_level *level, const rp_analysis *analysis, rp_fit fit,
                       const rp_alignment *alignment, rp_error *err);
void rp_timing_clear(rp_timing *timing);

#endif
