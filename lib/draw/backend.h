/* backend.h - what the SVG and PNG writers do for a canvas. Private. */
#ifndef RP_DRAW_BACKEND_H
#define RP_DRAW_BACKEND_H

#include "draw/canvas.h"

/* Inside the canvas, and not empty; right and bottom are just past it. */
typedef struct rp_pixel_box {
    int left, top, right, bottom;
} rp_pixel_box;

/* The first member of each writer's own state. */
struct rp_canvas {
    int width, height;
    void (*box)(rp_canvas *canvas, rp_pixel_box box, rp_fill fill);
    void (*columns)(rp_canvas *canvas, const rp_pixel_column *columns, rp_fill fill);
    void (*convex)(rp_canvas *canvas, const rp_pixel_point *corners, size_t count, rp_fill fill);
    void (*text)(rp_canvas *canvas, int x, int baseline, int size, uint32_t rgb, const char *string);
    bool (*finish)(rp_canvas *canvas, rp_text *bytes, rp_error *err);
    void (*release)(rp_canvas *canvas);
};

rp_canvas *rp_svg_new(int width, int height, rp_error *err);
rp_canvas *rp_png_new(int width, int height, rp_error *err);

#endif
