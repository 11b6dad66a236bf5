/* knots.h - the fewest stretches of constant tempo that pass through a list of beats. */
#ifndef RP_BEAT_KNOTS_H
#define RP_BEAT_KNOTS_H

#include "beat/curve.h"

/* A beat at which the tempo changes. */
typedef struct rp_knot {
    size_t beat;
    double time_s;
} rp_knot;

typedef struct rp_knots {
    rp_knot *items; /* owned; the first is on the first beat and the last on the last */
    size_t count;
} rp_knots;

/* Fits two or more beats. A knot is spent only where it removes more error than the beats' jitter explains.
 */
bool rp_knots_fit(rp_knots *out, const rp_times *beats, rp_error *err);
/* Puts a knot wherever the beats change pace at all. */
bool rp_knots_trace(rp_knots *out, const rp_times *beats, rp_error *err);
void rp_knots_clear(rp_knots *knots);

/* Moves the knots, by a few milliseconds at most, so that each tempo has as few decimals as it can. */
void rp_round_tempos(rp_knots *knots, const rp_curve *attack);

#endif
