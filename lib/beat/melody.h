/* melody.h - what the generator wants to know of each onset: whether it is a note of the tune, and which. */
#ifndef RP_BEAT_MELODY_H
#define RP_BEAT_MELODY_H

#include "level/analysis.h"
#include "pulse/bands.h"

/* Sets the onset's salience, pitch, length and bass, from log amplitudes as in rp_features. */
void rp_melody_describe(rp_onset *onset, const rp_bands *spectrum, size_t frame);

#endif
