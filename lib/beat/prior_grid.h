/* prior_grid.h - keep or correct the grid that a level already has.
 *
 * Each analysis times the beats a hair differently, which would take every event off its beat. */
#ifndef RP_BEAT_PRIOR_GRID_H
#define RP_BEAT_PRIOR_GRID_H

#include "beat/bars.h"
#include "level/tempo.h"

/* If two or more beats all lie close to the beats of `prior`, or of its half or its double, moves them
 * exactly there and returns true. Unless `bpm` is NAN, they must have that tempo afterwards. */
bool rp_prior_grid_adopt(rp_times *beats, const rp_tempo_map *prior, double bpm);

/* Whether the config asks for corrections and gives no tempo, and `prior` is a grid that they can apply to:
 * bars of whole beats, a tempo within our limit, and no pauses or warps. */
bool rp_prior_grid_is_corrected(const rp_tempo_map *prior, const rp_beat_config *config);
/* Lays the beats and bars of such a grid over the sound, halved, doubled or moved off the beat. Bars are
 * still counted from where `prior` starts them. The caller clears both, even after a failure. */
bool rp_prior_grid_correct(rp_times *beats, rp_bars *bars, const rp_tempo_map *prior,
                           const rp_features *features, const rp_beat_config *config, rp_error *err);

#endif
