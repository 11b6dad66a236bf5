/* taps.h - read the times at which a designer tapped along. */
#ifndef RP_BEAT_TAPS_H
#define RP_BEAT_TAPS_H

#include "base/utf8.h"
#include "beat/curve.h"

#define RP_MAX_TAPS 100000

/* A time opens each line, in seconds or as M:SS; other columns, blank lines, title rows and lines that start
 * with # are passed over. Messages give the line. Failure leaves *taps zeroed. */
bool rp_taps_parse(rp_times *taps, const char *text, rp_error *err);
/* The same for a file; messages name it. */
bool rp_taps_load(rp_times *taps, const char *path, rp_encoding *encoding, rp_error *err);

#endif
