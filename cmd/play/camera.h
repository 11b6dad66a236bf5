/* camera.h - where the level is on the canvas. */
#ifndef RP_PLAY_CAMERA_H
#define RP_PLAY_CAMERA_H

#include "play/canvas.h"
#include "runtime/geometry.h"

typedef struct camera {
    double time_s; /* the moment that is shown */
    double pulse;  /* 1 on a beat, falling to 0 */
    double x, z;   /* the place in the level that is drawn at `anchor` */
    point anchor;
    /* Canvas units in a game unit: along the level, and for heights and the sizes of things. They differ only
     * at extreme speeds, where things would shrink to nothing or fill the window. */
    double zoom, scale;
    double left_s, right_s; /* when the runner is at the two edges of the picture */
} camera;

/* Follows the runner. */
camera camera_at(const rp_course *course, const canvas *c, double time_s);
/* From 1, until that time, to 0 when something that began then has lasted `life_s`. */
double camera_life_left(const camera *view, double time_s, double life_s);
point camera_point(const camera *view, double x, double z);
/* A point that is so far to the right of another, and above it, in the units of things. */
point camera_beside(const camera *view, point from, double right, double up);

#endif
