/* doubt.h - the likeliest way in which a grid is wrong. */
#ifndef RP_BEAT_DOUBT_H
#define RP_BEAT_DOUBT_H

#include "beat/cues.h"

/* With less confidence than this, a person should check the grid by ear. */
#define RP_LOW_CONFIDENCE 0.7

typedef enum rp_doubt_kind {
    RP_DOUBT_UNKNOWN, /* the sound was not tracked */
    RP_DOUBT_PASSAGE,
    RP_DOUBT_TEMPO, /* the analysis's second candidate may be the true one */
    RP_DOUBT_PHASE, /* the beats may be the off-beats */
    RP_DOUBT_BAR_LINE
} rp_doubt_kind;

typedef struct rp_doubt {
    rp_doubt_kind kind;
    double from_s, to_s; /* of the passage */
    int downbeat_shift;  /* the bars may start this many beats later */
    double cues[RP_LOCK_CUES];
} rp_doubt;

#endif
