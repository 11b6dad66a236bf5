/* point.h - one moment of a level, in its three coordinates. */
#ifndef RP_LEVEL_POINT_H
#define RP_LEVEL_POINT_H

#include "base/error.h"

#define RP_TIME_DECIMALS 6 /* seconds, beats and BPM */
#define RP_X_DECIMALS 3

/* How far from 0 each coordinate may be. */
#define RP_MAX_BEAT 1e7
#define RP_MAX_TIME_S 1e6
#define RP_MAX_X 1e12

typedef enum rp_anchor { RP_ANCHOR_BEAT, RP_ANCHOR_TIME, RP_ANCHOR_X } rp_anchor;
/* NULL-terminated; also the coordinates' names in a document. */
extern const char *const rp_anchor_names[];

typedef struct rp_point {
    double beat; /* NAN in a level with no tempo */
    double time_s, x;
} rp_point;

/* For a point as a hand gives it, whose other coordinates are NAN. */
bool rp_point_is_given(rp_point point);
rp_anchor rp_point_first_given(rp_point point);

double rp_point_get(rp_point point, rp_anchor coordinate);
void rp_point_set(rp_point *point, rp_anchor coordinate, double value);
int rp_coordinate_decimals(rp_anchor coordinate);
/* As a document holds it. */
rp_point rp_point_rounded(rp_point point);
/* Fails if a coordinate is past its limit. */
bool rp_point_check(rp_point point, rp_anchor anchor, rp_error *err);
/* Whether they would be written alike. */
bool rp_point_equal(rp_point a, rp_point b);

#endif
