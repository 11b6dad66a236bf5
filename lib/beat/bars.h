/* bars.h - group beats into bars, by the model, changes in the sound and how patterns repeat. */
#ifndef RP_BEAT_BARS_H
#define RP_BEAT_BARS_H

#include "beat/cues.h"
#include "beat/features.h"

typedef struct rp_bar_place {
    unsigned char meter;    /* beats in a full bar here */
    unsigned char position; /* 0 on a downbeat. A bar may be cut short by the next. */
} rp_bar_place;

typedef struct rp_bars {
    rp_bar_place *places; /* owned; one for each beat */
    double clarity;       /* the evidence for these downbeats, a bar: 0 is none */
    int rival_shift;      /* the next best downbeats are this many beats later; 0 if there are none */
    double cues[RP_METER_CUES];
} rp_bars;

/* Takes two or more beats. A meter of 0 stands for whichever of 3, 4, 5 and 7 fit, or 2 and 6 too for a
 * click track. */
bool rp_bars_find(rp_bars *out, const rp_times *beats, const rp_features *features, int meter, rp_error *err);
void rp_bars_clear(rp_bars *bars);

#define RP_DOWNBEAT_LAGS 15

typedef struct rp_downbeat_evidence {
    double (*cues)[RP_BAR_CUES];       /* owned, as is the next; for each beat */
    double *odds;                      /* the log odds that it opens a bar */
    double likeness[RP_DOWNBEAT_LAGS]; /* the correlation of a beat's sound with that so many beats later */
} rp_downbeat_evidence;

/* Takes two or more beats. Clear *out even after a failure. */
bool rp_downbeat_weigh(rp_downbeat_evidence *out, const rp_times *beats, const rp_features *features,
                       rp_error *err);
void rp_downbeat_clear(rp_downbeat_evidence *evidence);

#endif
