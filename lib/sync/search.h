/* search.h - look for better trails wherever a route explains the sound less well than is usual. */
#ifndef RP_SYNC_SEARCH_H
#define RP_SYNC_SEARCH_H

#include "sync/probe.h"
#include "sync/route.h"

/* The route holds the guide's trail, and gets its legs. */
bool rp_route_search(rp_route *route, const rp_prober *prober, rp_error *err);

#endif
