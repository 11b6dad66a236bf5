/* melody.h - what the generator wants to know of each onset: whether it is a note of the tune, and which. */
#ifndef RP_BEAT_MELODY_H
#define RP_BEAT_MELODY_H

#include "beat/cues.h"
#include "level/analysis.h"
#include "pulse/bands.h"

/* Sets the onset's salience, pitch, length and bass, from log amplitudes as in rp_features; and gives
 * the cues of the salience. */
void rp_melody_describe(rp_onset *onset, double cues[RP_NOTE_CUES], const rp_bands *spectrum, size_t frame);

#endif
