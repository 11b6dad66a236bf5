/* recall.h - the analysis of a recording, for those who compare it with a level. */
#ifndef RP_BEAT_RECALL_H
#define RP_BEAT_RECALL_H

#include "beat/beat.h"
#include "level/analysis.h"

/* rp_beat_analyse into `heard`, whose analysis then replaces *analysis. With no `config`, `heard` gets no
 * tempo; the analysis has one all the same. */
bool rp_beat_hear(rp_level *heard, rp_analysis *analysis, rp_input *sound, const rp_beat_config *config,
                  rp_error *err);
/* If the file with the level's hash is still there, replaces an analysis that has no fingerprint, or a
 * fingerprint that has no harmony. */
bool rp_beat_recall(rp_analysis *analysis, const rp_level *level, rp_error *err);

#endif
