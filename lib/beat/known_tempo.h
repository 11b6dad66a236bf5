/* known_tempo.h - find where a tempo map that the composer gave sits in the recording. */
#ifndef RP_BEAT_KNOWN_TEMPO_H
#define RP_BEAT_KNOWN_TEMPO_H

#include "beat/features.h"
#include "level/level.h"

#define RP_KNOWN_TEMPO_REACH_S 60 /* the furthest that a map's start may be from the first sound */

/* Makes *map the tempo map of `score`, moved onto the recording. The score's events are its notes, and need
 * not be there. Beat 0 goes to `offset_s` unless that is NAN. `heard` has the onsets, and the tracker's tempo
 * if it found one. Fails, and says where, if the map does not fit. Clear *map even then. */
bool rp_known_tempo_place(rp_tempo_map *map, const rp_level *score, double offset_s,
                          const rp_features *features, const rp_analysis *heard, rp_error *err);

#endif
