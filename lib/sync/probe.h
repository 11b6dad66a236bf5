/* probe.h - find where in a fingerprint up to three seconds of a sound come from. */
#ifndef RP_SYNC_PROBE_H
#define RP_SYNC_PROBE_H

#include "sync/match.h"

#define RP_PROBE_FRAMES 128
#define RP_PROBE_S (RP_PROBE_FRAMES * RP_FRAME_S)
#define RP_PROBE_HITS 16

/* Borrows the pair. */
typedef struct rp_prober {
    const rp_pair *pair;
    uint8_t *rises; /* for each frame of the print, a bit for each band that rises; padded at both ends */
} rp_prober;

/* Lines on which the rhythm may agree, about the likest first: several do where the music repeats itself. */
typedef struct rp_hits {
    rp_line items[RP_PROBE_HITS];
    size_t count;
} rp_hits;

bool rp_prober_start(rp_prober *prober, const rp_pair *pair, rp_error *err);
/* Searches the whole print for a span of the sound. The ratio must be right to about 0.5%. */
rp_hits rp_prober_search(const rp_prober *prober, double ratio, double start_s, double length_s);
/* The frames that a line lays on a span of the sound. */
rp_frames rp_line_frames(rp_line line, double start_s, double length_s);
void rp_prober_clear(rp_prober *prober);

#endif
