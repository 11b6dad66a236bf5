/* placement.h - outside-song, off-grid and set-aside: is each event somewhere that makes sense? */
#ifndef RP_CHECK_PLACEMENT_H
#define RP_CHECK_PLACEMENT_H

#include "check/drift.h"

/* With a `duration_s` of 0 the song has no known end. What mending `drift` brings back is passed over. */
bool rp_check_outside_song(rp_findings *findings, double duration_s, const rp_drift *drift, rp_error *err);
bool rp_check_grid(rp_findings *findings, rp_error *err);
bool rp_check_set_aside(rp_findings *findings, rp_error *err);

#endif
