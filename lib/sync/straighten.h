/* straighten.h - turn measured lags into the fewest straight lines that explain them. */
#ifndef RP_SYNC_STRAIGHTEN_H
#define RP_SYNC_STRAIGHTEN_H

#include "sync/lag.h"

/* Appends exact trails in the sound's order: lines that meet make one, and an edit starts the next. */
bool rp_straighten(rp_trails *trails, const rp_lags *lags, const rp_pair *pair, rp_error *err);

#endif
