/* listener.h - take in a recording as it is decoded, for callers that run the decoding themselves. */
#ifndef RP_BEAT_LISTENER_H
#define RP_BEAT_LISTENER_H

#include "beat/cues.h"
#include "level/analysis.h"

#define RP_LISTENER_RATE_HZ RP_BANDS_SAMPLE_HZ

typedef struct rp_listener rp_listener;

rp_listener *rp_listener_new(rp_error *err);
/* Takes mono samples at RP_LISTENER_RATE_HZ, up to RP_BEAT_MAX_DURATION_S in all. */
bool rp_listener_feed(rp_listener *listener, const float *samples, size_t count, rp_error *err);
/* Ends the stream; afterwards the listener can only be freed. */
bool rp_listener_cues(rp_listener *listener, bool ask_model, rp_cues *cues, rp_error *err);
/* Harmless on NULL. */
void rp_listener_free(rp_listener *listener);

#endif
