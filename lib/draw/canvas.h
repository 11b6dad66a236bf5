/* canvas.h - the few shapes that pictures are made of, drawn alike into SVG or PNG.
 * Coordinates are pixels from the top left. A failure is remembered, and reported by rp_canvas_finish.
 * Drawing on a NULL canvas does nothing, so that a layout can be run once just to measure it. */
#ifndef RP_DRAW_CANVAS_H
#define RP_DRAW_CANVAS_H

#include "base/text.h"

#include <stdint.h>

#define RP_CANVAS_MAX_WIDTH 16384
#define RP_CANVAS_MAX_HEIGHT 4096
/* Text is monospaced: each column is this part of the font's size wide. */
#define RP_CANVAS_ADVANCE 0.602

typedef enum rp_picture_format { RP_PICTURE_SVG, RP_PICTURE_PNG } rp_picture_format;

typedef struct rp_fill {
    uint32_t rgb;
    double opacity;
} rp_fill;

#define RP_SOLID(rgb) ((rp_fill){(rgb), 1})

typedef struct rp_pixel_point {
    double x, y;
} rp_pixel_point;

/* What is filled of one column of pixels; nothing unless top is less than bottom. */
typedef struct rp_pixel_column {
    double top, bottom;
} rp_pixel_column;

typedef struct rp_canvas rp_canvas;

/* Appends the file's bytes. */
bool rp_canvas_finish(rp_canvas *canvas, rp_text *bytes, rp_error *err);
/* Harmless on NULL. */
void rp_canvas_free(rp_canvas *canvas);

/* On whole pixels, and one at least each way, so that thin lines are crisp. */
void rp_canvas_box(rp_canvas *canvas, double left, double top, double right, double bottom, rp_fill fill);
/* One for each column of the canvas. */
void rp_canvas_columns(rp_canvas *canvas, const rp_pixel_column *columns, rp_fill fill);
void rp_canvas_convex(rp_canvas *canvas, const rp_pixel_point *corners, size_t count, rp_fill fill);
/* A regular polygon with a corner at the top; many sides make a disc. */
void rp_canvas_regular(rp_canvas *canvas, rp_pixel_point center, double radius, size_t sides, rp_fill fill);
void rp_canvas_line(rp_canvas *canvas, rp_pixel_point from, rp_pixel_point to, double thickness,
                    rp_fill fill);
/* One line of UTF-8, from the left end of its baseline. */
void rp_canvas_text(rp_canvas *canvas, rp_pixel_point start, int size, uint32_t rgb, const char *string);

#endif
