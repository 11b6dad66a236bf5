/* curve.h - make a time map true to each attack where the tempo keeps changing, as in a ritardando. */
#ifndef RP_SYNC_CURVE_H
#define RP_SYNC_CURVE_H

#include "sync/lag.h"

/* Chords cut the corners of a curve, so this bends the trail through its lags. Then, since notes that are
 * played anew die away at their own pace, it bends it through the attacks themselves. */
bool rp_curves_follow(rp_trail *trail, const rp_lag *lags, size_t count, const rp_pair *pair, rp_error *err);
/* By the rise around one frame alone, and within about 35 ms. */
rp_match rp_match_attack(const rp_pair *pair, const rp_time_map *map, long frame);

#endif
