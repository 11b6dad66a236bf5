/* witness.h - the freely tracked beats, as evidence for or against an even grid. */
#ifndef RP_BEAT_WITNESS_H
#define RP_BEAT_WITNESS_H

#include "beat/run.h"

typedef struct rp_witness {
    const rp_times *beats; /* these three are borrowed */
    const rp_groove *groove;
    const rp_cues *cues;
    float *match; /* owned: rp_groove_match of each beat, and 0 at least */
} rp_witness;

bool rp_witness_init(rp_witness *witness, const rp_times *beats, const rp_groove *groove, const rp_cues *cues,
                     rp_error *err);
/* The mean match of the beats from `first` up to `end`. */
double rp_witness_match(const rp_witness *witness, size_t first, size_t end);
/* What speaks for an even beat at time_s, against the tracked one nearby; negative if more speaks against. */
double rp_witness_gain(const rp_witness *witness, double time_s, double period_s);
/* Whether attacks fall on the run's grid from one time to another, whatever the tracker followed there. */
bool rp_witness_hears(const rp_witness *witness, const rp_beat_run *run, double from_s, double to_s);
/* Whether a run may be carried on from one time to another, because the beats there are faint, or stray from
 * it no more than a soft attack or a player does. The longer the run, the more it may overrule. */
bool rp_witness_allows(const rp_witness *witness, const rp_beat_run *run, double from_s, double to_s);
/* Finds the one grid that a band kept to, if it played to a click: a free band drifts far more. */
bool rp_witness_find_click(const rp_witness *witness, double typical_bpm, rp_beat_run *run);
void rp_witness_clear(rp_witness *witness);

#endif
