/* regrid.h - tempo maps bent to what another format can say, with all times kept. Private. */
#ifndef RP_CHARTS_REGRID_H
#define RP_CHARTS_REGRID_H

#include "level/tempo.h"

/* Drops those that change nothing. None may have `members`. */
void rp_tempo_drop_idle_segments(rp_tempo_map *tempo);

/* The caller of these two clears *out, even after a failure. */

/* A map without stops, delays and warps, whose bar lines keep their times: beats go on through a pause, in a
 * longer bar. With `changes_restart_bars`, the first bar line after any change of tempo states its meter. */
bool rp_tempo_flatten(rp_tempo_map *out, const rp_tempo_map *tempo, bool changes_restart_bars, rp_error *err);

/* Appends the map from `first_beat` on, which becomes `out_beat`, with each segment on a step of the grid.
 * Every step keeps its time: one with changes inside it gets their mean tempo, and their pauses as a stop. */
bool rp_tempo_regrid(rp_tempo_map *out, const rp_tempo_map *tempo, double first_beat, double out_beat,
                     int steps_per_beat, rp_error *err);

typedef struct rp_time_signature {
    int count, note_power; /* 6/8 is 6 and 3 */
} rp_time_signature;

/* The nearest, with a count of at most 255. */
rp_time_signature rp_time_signature_of(double meter);

#endif
