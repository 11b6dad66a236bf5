/* mend.h - find the smallest change that puts a wrong tempo map on its music. */
#ifndef RP_BEAT_MEND_H
#define RP_BEAT_MEND_H

#include "beat/evidence.h"

/* How any new tempo is counted, against the beats that were heard. */
typedef enum rp_counting {
    RP_COUNTING_LIKELIEST,
    RP_COUNTING_DOUBLE,
    RP_COUNTING_HALF,
    RP_COUNTING_BY_BARS,   /* a bar that was heard has as many beats as the map's meter says */
    RP_COUNTING_BY_ONSETS, /* as if the tracker had heard nothing */
    RP_COUNTING_COUNT
} rp_counting;

/* Leaves *mended empty unless the evidence refutes `map`. Otherwise it has the map's beats, meters, pauses
 * and warps at their right times, and none of its other members. Clear *mended even after a failure. */
bool rp_mend_tempo(rp_tempo_map *mended, const rp_tempo_map *map, const rp_evidence *evidence,
                   rp_counting counting, rp_error *err);

#endif
