/* tempo_warp.h - a tempo map as it sounds once a time map has bent the recording. */
#ifndef RP_RETIME_TEMPO_WARP_H
#define RP_RETIME_TEMPO_WARP_H

#include "level/tempo.h"
#include "sync/time_map.h"

/* Fills an empty *warped, which the caller clears. Beats keep their numbers, and each bend starts a segment
 * on the coarsest line of the grid that is true to a millisecond. `old` must have a segment. */
bool rp_tempo_warp(rp_tempo_map *warped, const rp_tempo_map *old, const rp_time_map *times, rp_error *err);

#endif
