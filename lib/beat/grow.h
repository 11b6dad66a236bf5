/* grow.h - grow runs of even beats from the clearest bars, for as long as they explain the attacks. */
#ifndef RP_BEAT_GROW_H
#define RP_BEAT_GROW_H

#include "beat/witness.h"

#define RP_SEED_BEATS 24

typedef struct rp_beat_runs {
    rp_beat_run *items; /* owned, for free(); in order of time, with room for one at least */
    size_t count;
} rp_beat_runs;

bool rp_grow_runs(rp_beat_runs *out, const rp_witness *witness, rp_error *err);

#endif
