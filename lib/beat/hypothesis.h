/* hypothesis.h - the ways to hear a recording's beat (as it is, halved, doubled, in threes...), best first.
 */
#ifndef RP_BEAT_HYPOTHESIS_H
#define RP_BEAT_HYPOTHESIS_H

#include "beat/cues.h"
#include "beat/features.h"

#define RP_MAX_HYPOTHESES 9

typedef struct rp_hypothesis {
    rp_times beats; /* roughly tracked; two or more */
    double speed;   /* against the other hypotheses */
    double bpm;     /* the typical one */
    double support; /* the mean probability of its beats */
    double cues[RP_TEMPO_CUES];
    double score; /* a log likelihood */
    double share; /* the probability that a charter would write this one of them */
} rp_hypothesis;

typedef struct rp_hypotheses {
    rp_hypothesis items[RP_MAX_HYPOTHESES + 1]; /* room for one that is preferred */
    size_t count;
    double clarity; /* as in rp_period */
} rp_hypotheses;

/* Sets the support and the cues of each. */
bool rp_hypotheses_measure(rp_hypotheses *hypotheses, const rp_features *features, rp_error *err);
/* Keeps to the config's range; its taps outweigh the sound. There may be no hypothesis at all. */
bool rp_hypotheses_find(rp_hypotheses *out, const rp_features *features, const rp_beat_config *config,
                        rp_error *err);
/* Puts first the hypothesis that is `factor` times as fast as the first; one that was not tried has no beats.
 */
void rp_hypotheses_prefer(rp_hypotheses *hypotheses, double factor);
void rp_hypotheses_clear(rp_hypotheses *hypotheses);

#endif
