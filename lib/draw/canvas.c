/* canvas.c - reduce every shape to those that both writers have, and drop what cannot be seen. */
#include "base/number.h"
#include "draw/backend.h"

#include <math.h>

enum { MAX_SIDES = 24 };

bool rp_canvas_finish(rp_canvas *canvas, rp_text *bytes, rp_error *err)
{
    return canvas->finish(canvas, bytes, err);
}

void rp_canvas_free(rp_canvas *canvas)
{
    if (canvas)
        canvas->release(canvas);
}

void rp_canvas_box(rp_canvas *canvas, double left, double top, double right, double bottom, rp_fill fill)
{
    if (!canvas)
        return;
    left = floor(left);
    top = floor(top);
    rp_pixel_box box = {(int)rp_clamp(left, 0, canvas->width), (int)rp_clamp(top, 0, canvas->height),
                        (int)rp_clamp(fmax(floor(right), left + 1), 0, canvas->width),
                        (int)rp_clamp(fmax(floor(bottom), top + 1), 0, canvas->height)};
    if (box.left < box.right && box.top < box.bottom)
        canvas->box(canvas, box, fill);
}

void rp_canvas_columns(rp_canvas *canvas, const rp_pixel_column *columns, rp_fill fill)
{
    if (canvas)
        canvas->columns(canvas, columns, fill);
}

void rp_canvas_convex(rp_canvas *canvas, const rp_pixel_point *corners, size_t count, rp_fill fill)
{
    double left = INFINITY;
    double right = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        left = fmin(left, corners[i].x);
        right = fmax(right, corners[i].x);
    }
    if (canvas && right > 0 && left < canvas->width)
        canvas->convex(canvas, corners, count, fill);
}

void rp_canvas_regular(rp_canvas *canvas, rp_pixel_point center, double radius, size_t sides, rp_fill fill)
{
    rp_pixel_point corners[MAX_SIDES];
    if (sides > MAX_SIDES)
        sides = MAX_SIDES;
    for (size_t i = 0; i < sides; i++) {
        double angle = 2 * M_PI * (double)i / (double)sides;
        corners[i] = (rp_pixel_point){center.x + radius * sin(angle), center.y - radius * cos(angle)};
    }
    rp_canvas_convex(canvas, corners, sides, fill);
}

void rp_canvas_line(rp_canvas *canvas, rp_pixel_point from, rp_pixel_point to, double thickness, rp_fill fill)
{
    double length = hypot(to.x - from.x, to.y - from.y);
    if (!(length > 0))
        return;
    double across_x = (from.y - to.y) / length * thickness / 2;
    double across_y = (to.x - from.x) / length * thickness / 2;
    const rp_pixel_point corners[] = {{from.x + across_x, from.y + across_y},
                                      {to.x + across_x, to.y + across_y},
                                      {to.x - across_x, to.y - across_y},
                                      {from.x - across_x, from.y - across_y}};
    rp_canvas_convex(canvas, corners, RP_COUNT(corners), fill);
}

void rp_canvas_text(rp_canvas *canvas, rp_pixel_point start, int size, uint32_t rgb, const char *string)
{
    if (canvas && start.x > -RP_CANVAS_MAX_WIDTH && start.x < canvas->width && start.y > 0 &&
        start.y <= canvas->height)
        canvas->text(canvas, (int)floor(start.x), (int)floor(start.y), size, rgb, string);
}
