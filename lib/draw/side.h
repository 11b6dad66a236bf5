/* side.h - the level from the side, under the waveform and to the same scale of time. Private. */
#ifndef RP_DRAW_SIDE_H
#define RP_DRAW_SIDE_H

#include "draw/canvas.h"
#include "draw/view.h"
#include "level/course.h"

#define RP_SIDE_HEIGHT 180

typedef struct rp_side_view {
    const rp_view *view; /* borrowed */
    rp_course course;
    int width;
    double lowest_z, pixels_per_z;
    rp_pixel_column *columns;
    rp_canvas *canvas; /* these two while it is being drawn */
    int top;
} rp_side_view;

/* The view must have a level. Clear *side afterwards, even on failure. */
bool rp_side_view_make(rp_side_view *side, const rp_view *view, int width, rp_error *err);
/* Draws the ground, the pieces and the path of a runner who is always on time. */
void rp_side_view_draw(rp_side_view *side, rp_canvas *canvas, int top);
/* Harmless on a zeroed struct. */
void rp_side_view_clear(rp_side_view *side);

#endif
