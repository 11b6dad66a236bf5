/* calibration.h - the screen that measures the player's latency from taps along with a click. */
#ifndef RP_PLAY_CALIBRATION_H
#define RP_PLAY_CALIBRATION_H

#include "play/canvas.h"
#include "transport/player.h"

#define CALIBRATION_TAPS 16

typedef struct calibration {
    rp_player *player;
    const rp_clip *click;
    int clicks; /* handed to the player so far */
    int taps;   /* with the first few, which only find the beat */
    double errors_ms[CALIBRATION_TAPS];
} calibration;

/* Takes over the player's time, rate and latency; the caller sets them again afterwards. */
bool calibration_start(calibration *cal, rp_player *player, const rp_clip *click, rp_error *err);
/* Call it every frame. */
void calibration_update(calibration *cal);
void calibration_tap(calibration *cal, double age_s);
bool calibration_is_done(const calibration *cal);
/* Once it is done. NAN if the taps were too uneven to trust. */
double calibration_latency_ms(const calibration *cal);
void calibration_draw(const calibration *cal, canvas *c);

#endif
