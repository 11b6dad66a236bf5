/* audio_analysis.h - a level's analysis, brought over to another recording of its music. */
#ifndef RP_RETIME_AUDIO_ANALYSIS_H
#define RP_RETIME_AUDIO_ANALYSIS_H

#include "level/level.h"
#include "sync/alignment.h"

/* Fills a zeroed *carried, which the caller clears. The sections and confidence of `old` follow the music,
 * and `fresh` gives the fingerprint and the onsets. Whether a weak onset is picked is partly chance, so an
 * old one on which an event stands is kept if the new sound has it too. */
bool rp_analysis_carry(rp_analysis *carried, const rp_analysis *old, const rp_analysis *fresh,
                       const rp_events *events, const rp_alignment *alignment, rp_error *err);

#endif
