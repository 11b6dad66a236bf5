/* drift.h - tempo-drift: does the grid sit on the music's beats? */
#ifndef RP_CHECK_DRIFT_H
#define RP_CHECK_DRIFT_H

#include "check/finding.h"
#include "sync/fit.h"

/* Starts zeroed. */
typedef struct rp_drift {
    rp_tempo_map mended; /* the level's beats where the music has them; empty if they are there already */
    rp_fit fit;          /* wrong if there is a mended map; and the same change, if a line can tell it */
    double from_s;       /* when the error first passes the tolerance */
    double worst_s;      /* negative if the level is early */
    bool keeps_events;   /* they were put on the sounds in spite of the grid, and must not follow the mend */
    bool is_in_doubt;    /* the analysis lacks the tracker's tempo, and that could change the answer */
} rp_drift;

/* Judges the grid of findings->level, unless that is ignored or allowed. Clear *drift even after a failure.
 */
bool rp_drift_find(rp_drift *drift, const rp_findings *findings, const rp_analysis *analysis,
                   double tolerance_ms, rp_error *err);
void rp_drift_clear(rp_drift *drift);

/* Reports a wrong grid, with the command that makes the mended one. */
bool rp_check_drift(rp_findings *findings, const rp_drift *drift, rp_error *err);

#endif
