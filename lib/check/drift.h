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
    bool needs_tracker;  /* the analysis lacks the tracker's tempo, and that could change the answer */
} rp_drift;

/* Whether findings->level has a grid, and its check is neither ignored nor allowed. */
bool rp_drift_is_wanted(const rp_findings *findings);
/* Judges it, if so. Clear *drift even after a failure. */
bool rp_drift_find(rp_drift *drift, const rp_findings *findings, const rp_analysis *analysis,
                   double tolerance_ms, rp_error *err);
void rp_drift_clear(rp_drift *drift);

#endif
