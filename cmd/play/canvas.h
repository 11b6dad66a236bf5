/* canvas.h - a window that paints the scene's pictures. */
#ifndef RP_PLAY_CANVAS_H
#define RP_PLAY_CANVAS_H

#include "base/error.h"
#include "scene/picture.h"

typedef struct canvas canvas;

/* Opens the window. It fails if there is no display. */
canvas *canvas_open(const char *title, rp_error *err);
/* Harmless on NULL. */
void canvas_close(canvas *c);
void canvas_toggle_fullscreen(canvas *c);

/* An empty picture of the window's size. */
rp_picture *canvas_begin(canvas *c);
void canvas_paint(canvas *c);
/* Waits for the display. */
void canvas_show(canvas *c);
/* The time between two pictures of the display that the window is on. */
double canvas_frame_s(const canvas *c);
/* Where a place in the window, as the mouse reports it, is in the picture. */
rp_xy canvas_from_window(const canvas *c, int x, int y);

#endif
