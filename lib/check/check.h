/* check.h - the checks that need no sound file. */
#ifndef RP_CHECK_CHECK_H
#define RP_CHECK_CHECK_H

#include "check/drift.h"
#include "sync/change.h"

/* Checks findings->level, which must be settled: form, ids, types, places, play, and the grid and events
 * against the stored onsets. It reads no audio, and is quick enough to follow every edit. */
bool rp_check_document(rp_findings *findings, double tolerance_ms, rp_error *err);
/* All of that but form, play and off-music, for a level that is well formed. */
bool rp_check_layout(rp_findings *findings, const rp_drift *drift, double tolerance_ms, double duration_s,
                     rp_error *err);
/* Reports what is unbeatable, unless the right tempo alone would mend it. */
bool rp_check_play(rp_findings *findings, const rp_drift *drift, rp_error *err);

#endif
