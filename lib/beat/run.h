/* run.h - a run of evenly spaced beats, and how to lay one on the sound by folding all its beats together. */
#ifndef RP_BEAT_RUN_H
#define RP_BEAT_RUN_H

#include "beat/align.h"
#include "beat/features.h"

#define RP_BEAT_RUN_SLACK_S 0.004 /* instruments on one beat speak this far apart */

typedef struct rp_beat_run {
    double start_s, period_s;
    long count; /* of beats */
} rp_beat_run;

static inline double rp_beat_run_time_s(const rp_beat_run *run, long beat)
{
    return run->start_s + (double)beat * run->period_s;
}

static inline double rp_beat_run_last_s(const rp_beat_run *run)
{
    return rp_beat_run_time_s(run, run->count - 1);
}

/* Adds or drops beats at both ends, so that the run has just those from from_s to to_s. */
void rp_beat_run_cover(rp_beat_run *run, double from_s, double to_s);
/* The mean of rp_groove_match over the beats. */
double rp_beat_run_match(const rp_beat_run *run, const rp_groove *groove, const rp_curve *attack);
/* Moves both ends of the run to the nearest best match, to 0.1 ms. */
void rp_beat_run_polish(rp_beat_run *run, const rp_groove *groove, const rp_curve *attack);
/* Tries every move of both ends by up to reach_s, for attacks too faint or loose to lead a search. */
void rp_beat_run_fold(rp_beat_run *run, const rp_groove *groove, const rp_curve *attack, double reach_s);
/* Shifts the run, by half a beat at most, to where beats are likeliest, and then onto the attacks there. */
void rp_beat_run_find_phase(rp_beat_run *run, const rp_features *features);

#endif
