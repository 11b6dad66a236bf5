/* track.h - follow the beat through the recording: first its rough period, then the beats themselves. */
#ifndef RP_BEAT_TRACK_H
#define RP_BEAT_TRACK_H

#include "beat/features.h"

/* It keeps to one metrical level throughout, which need not be the level that a person taps. */
typedef struct rp_period {
    rp_curve length_s; /* a point a second, good to about 1% */
    double clarity;    /* the mean correlation of the sound with itself whole beats later: 0 to 1 */
} rp_period;

/* Leans towards likely_bpm. Release out->length_s with rp_curve_clear. */
bool rp_period_find(rp_period *out, const rp_features *features, double likely_bpm, rp_error *err);

/* Finds the likeliest beats from the first sound to the last, each about period_s / speed after the one
 * before. A very short sound may give none. */
bool rp_track_beats(rp_times *out, const rp_features *features, const rp_curve *period_s, double speed,
                    rp_error *err);
/* Correlation misses a short passage at another tempo, and a step by 3:2 or 4:3. This tracks the song again
 * at any tempo from two thirds of `bpm` to three halves, and replaces the beats if that clearly gains. */
bool rp_track_changes(rp_times *beats, double bpm, const rp_features *features, rp_error *err);

#endif
