/* calibration.h - a player's latency, from taps along with a click. */
#ifndef RP_GAME_CALIBRATION_H
#define RP_GAME_CALIBRATION_H

#include "scene/pen.h"

#define RP_CALIBRATION_PERIOD_S 0.6
#define RP_CALIBRATION_TAPS 16

/* Starts zeroed. */
typedef struct rp_calibration {
    int taps; /* with the first few, which only find the beat */
    double errors_ms[RP_CALIBRATION_TAPS];
} rp_calibration;

/* The first click is at time 0. */
void rp_calibration_tap(rp_calibration *cal, double time_s);
bool rp_calibration_is_done(const rp_calibration *cal);
/* Once it is done. NAN if the taps were too uneven to trust. */
double rp_calibration_latency_ms(const rp_calibration *cal);
/* The taps so far, on a scale that reaches 440 each way from the origin. Nothing in it keeps time, or the eye
 * would be measured instead of the ear. */
void rp_calibration_draw(const rp_calibration *cal, rp_pen pen);

#endif
