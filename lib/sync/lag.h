/* lag.h - measure exactly where each block of a route lies in the sound. */
#ifndef RP_SYNC_LAG_H
#define RP_SYNC_LAG_H

#include "sync/route.h"

typedef struct rp_lag {
    double old_s, lag_s; /* the new time is their sum */
    double variance_s2;
    size_t leg;
} rp_lag;

typedef struct rp_lags {
    rp_lag *items;
    size_t count, capacity;
} rp_lags;

/* Appends them in the sound's order, leaving out blocks that match too badly to be placed. */
bool rp_lags_measure(rp_lags *lags, const rp_route *route, rp_error *err);

#endif
