/* steady.h - find the passages that a clock played, and give each one exact, even grid. The freely tracked
 * beats are the evidence for or against it. */
#ifndef RP_BEAT_STEADY_H
#define RP_BEAT_STEADY_H

#include "beat/run.h"

typedef struct rp_tracked_beats {
    const rp_times *beats; /* these three are borrowed */
    const rp_groove *groove;
    const rp_features *features;
    float *match; /* owned: rp_groove_match of each beat, and 0 at least */
} rp_tracked_beats;

bool rp_tracked_init(rp_tracked_beats *tracked, const rp_times *beats, const rp_groove *groove,
                     const rp_features *features, rp_error *err);
/* The mean match of the beats from `first` up to `end`. */
double rp_tracked_match(const rp_tracked_beats *tracked, size_t first, size_t end);
/* What speaks for an even beat at time_s, against the tracked one nearby; negative if more speaks against. */
double rp_tracked_gain(const rp_tracked_beats *tracked, double time_s, double period_s);
/* Whether attacks fall on the run's grid from one time to another, whatever the tracker followed there. */
bool rp_tracked_hears(const rp_tracked_beats *tracked, const rp_beat_run *run, double from_s, double to_s);
/* Whether a run may be carried on from one time to another, because the beats there are faint, or stray from
 * it no more than a soft attack or a player does. The longer the run, the more it may overrule. */
bool rp_tracked_allows(const rp_tracked_beats *tracked, const rp_beat_run *run, double from_s, double to_s);
/* Finds the one grid that a band kept to, if it played to a click: a free band drifts far more. */
bool rp_tracked_find_click(const rp_tracked_beats *tracked, double typical_bpm, rp_beat_run *run);
void rp_tracked_clear(rp_tracked_beats *tracked);

#define RP_SEED_BEATS 24

typedef struct rp_beat_runs {
    rp_beat_run *items; /* owned, for free(); in order of time, with room for one at least */
    size_t count;
} rp_beat_runs;

/* Grows runs of even beats from the clearest bars, for as long as they explain the attacks. */
bool rp_grow_runs(rp_beat_runs *out, const rp_tracked_beats *tracked, rp_error *err);

/* Replaces aligned beats, of which there must be two or more, with even ones wherever those fit. */
bool rp_steady_beats(rp_times *beats, const rp_groove *groove, const rp_features *features, rp_error *err);

#endif
