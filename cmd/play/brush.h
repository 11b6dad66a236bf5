/* brush.h - smooth shapes as SDL's triangles, in pixels. A fringe that fades over one pixel smooths edges. */
#ifndef RP_PLAY_BRUSH_H
#define RP_PLAY_BRUSH_H

#include "scene/picture.h"

#include <SDL.h>

/* Starts zeroed but for the renderer. */
typedef struct brush {
    SDL_Renderer *renderer;
    SDL_Vertex vertices[12288];
    int vertex_count;
} brush;

/* These are the forms of scene/picture.h. */
void brush_fill(brush *b, const rp_xy *corners, size_t count, rp_ink ink, rp_ink lower_ink);
void brush_ridge(brush *b, const rp_xy *skyline, size_t count, double base_y, rp_ink ink, rp_ink lower_ink);
void brush_stroke(brush *b, const rp_xy *points, size_t count, bool is_closed, double width, rp_ink ink);
void brush_glow(brush *b, rp_xy center, double radius, rp_ink ink);
/* Returns the number of corners: enough to look round, and at most RP_SHAPE_MAX_POINTS. */
size_t brush_circle(rp_xy *corners, rp_xy center, double radius);
/* Hands the triangles so far to the renderer. */
void brush_flush(brush *b);

#endif
