/* playtest.h - what players made of a level, drawn in two bands over its side view. */
#ifndef RP_DRAW_PLAYTEST_H
#define RP_DRAW_PLAYTEST_H

#include "draw/canvas.h"
#include "draw/view.h"

#define RP_PLAYTEST_HEIGHT 224

typedef struct rp_playtest_mark {
    double time_s;
    double missed, fell; /* shares of the runs; those that fell missed too */
    double error_ms;     /* the mean, or NAN */
    double passage_ms;   /* the error of the early or late passage that it lies in, or 0 */
    bool is_hard;
} rp_playtest_mark;

typedef struct rp_playtest {
    rp_playtest_mark *items; /* in order of time */
    size_t count, capacity;
    double window_ms; /* the error at the edge of its band */
} rp_playtest;

/* The side view must lie right under the bands, and be drawn after them. */
void rp_playtest_draw(const rp_playtest *playtest, const rp_view *view, rp_canvas *canvas, int width,
                      int top);

#endif
