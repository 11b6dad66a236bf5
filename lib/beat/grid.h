/* grid.h - from features to exact beats and bars: the stages in their order, and the designer's corrections.
 */
#ifndef RP_BEAT_GRID_H
#define RP_BEAT_GRID_H

#include "beat/bars.h"
#include "beat/config.h"
#include "beat/doubt.h"
#include "beat/hypothesis.h"
#include "beat/knots.h"
#include "level/analysis.h"
#include "level/tempo.h"

typedef struct rp_grid {
    rp_times beats; /* two or more; evenly spaced from one knot to the next */
    rp_knots knots;
    rp_bars bars;
    bool is_tempo_settled;    /* the designer chose among the tempo and its halves and doubles */
    rp_hypotheses hypotheses; /* the first was taken; none if the tempo was given or the level had one */
} rp_grid;

/* Reads heard->onsets. `prior` is the level's tempo map so far, and may be empty; corrections apply to it if
 * they can. Otherwise this fails if the sound has no pulse, unless config->bpm gives one. Failure leaves
 * *grid empty. */
bool rp_grid_find(rp_grid *grid, const rp_features *features, const rp_analysis *heard,
                  const rp_tempo_map *prior, const rp_beat_config *config, rp_error *err);
void rp_grid_clear(rp_grid *grid);

/* Sets the confidence, and appends the passages and the tempo candidates. */
bool rp_confidence_assess(rp_analysis *analysis, rp_doubt *doubt, const rp_tempo_map *map,
                          const rp_grid *grid, const rp_features *features, const rp_beat_config *config,
                          rp_error *err);

/* Fills an empty map. Beat 0 is the first downbeat, or the beat at config->offset_s. */
bool rp_map_from_grid(rp_tempo_map *map, const rp_grid *grid, const rp_beat_config *config, rp_error *err);

#endif
