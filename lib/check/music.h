/* music.h - off-music: do the events sit on the onsets? */
#ifndef RP_CHECK_MUSIC_H
#define RP_CHECK_MUSIC_H

#include "check/finding.h"
#include "sync/fit.h"

/* How far from a grid line a player may put the note that belongs to it. */
#define RP_GROOVE_REACH_S 0.06

/* Takes the fit of the drift, and gives the one that it judged the events by. */
bool rp_check_music(rp_findings *findings, const rp_analysis *analysis, double tolerance_ms, rp_fit *fit,
                    rp_error *err);
/* For a recording that was heard, and has no onset. */
bool rp_check_silence(rp_findings *findings, rp_error *err);

#endif
