#include "scene/pen.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CORNER_POINTS = 5, OVAL_POINTS = 24, MOST_TEXT_BYTES = 200 };

rp_pen rp_pen_on(rp_picture *picture)
{
    return (rp_pen){picture, {0, 0}, {1, 0}, {0, 1}, 1, 1};
}

rp_pen rp_pen_upright(rp_picture *picture, rp_xy at, double scale)
{
    return (rp_pen){picture, at, {scale, 0}, {0, -scale}, scale, 1};
}

rp_xy rp_pen_place(rp_pen pen, double x, double y)
{
    return (rp_xy){pen.origin.x + x * pen.x_axis.x + y * pen.y_axis.x,
                   pen.origin.y + x * pen.x_axis.y + y * pen.y_axis.y};
}

rp_pen rp_pen_moved(rp_pen pen, double x, double y)
{
    pen.origin = rp_pen_place(pen, x, y);
    return pen;
}

rp_pen rp_pen_scaled(rp_pen pen, double x, double y)
{
    pen.x_axis = (rp_xy){pen.x_axis.x * x, pen.x_axis.y * x};
    pen.y_axis = (rp_xy){pen.y_axis.x * y, pen.y_axis.y * y};
    pen.scale *= sqrt(fabs(x * y));
    return pen;
}

rp_pen rp_pen_turned(rp_pen pen, double radians)
{
    double c = cos(radians), s = sin(radians);
    rp_xy x = pen.x_axis, y = pen.y_axis;
    pen.x_axis = (rp_xy){c * x.x + s * y.x, c * x.y + s * y.y};
    pen.y_axis = (rp_xy){c * y.x - s * x.x, c * y.y - s * x.y};
    return pen;
}

rp_pen rp_pen_faded(rp_pen pen, double opacity)
{
    pen.opacity *= rp_within(opacity, 0, 1);
    return pen;
}

static rp_shape shape_of(rp_pen pen, rp_form form, double size, double width, rp_ink ink)
{
    return (rp_shape){.form = form,
                      .ink = rp_ink_faded(ink, pen.opacity),
                      .count = 1,
                      .size = (float)rp_within(size * pen.scale, 0, 1e4),
                      .width = (float)rp_within(width * pen.scale, 0, 1e4)};
}

void rp_pen_path(rp_pen pen, rp_form form, double width, rp_ink ink, rp_ink lower_ink, const rp_xy *points,
                 size_t count)
{
    rp_xy placed[RP_SHAPE_MAX_POINTS];
    rp_shape shape = shape_of(pen, form, 0, width, ink);
    shape.lower_ink = rp_ink_faded(lower_ink, pen.opacity);
    for (shape.count = 0; shape.count < count && shape.count < RP_SHAPE_MAX_POINTS; shape.count++)
        placed[shape.count] = rp_pen_place(pen, points[shape.count].x, points[shape.count].y);
    rp_picture_add(pen.picture, shape, placed);
}

static size_t round_box(rp_xy *points, rp_xy from, rp_xy to, double radius)
{
    static const double SINES[CORNER_POINTS] = {0, 0.383, 0.707, 0.924, 1};
    rp_xy middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
    rp_xy half = {fabs(to.x - from.x) / 2, fabs(to.y - from.y) / 2};
    radius = fmin(radius, 0.99 * fmin(half.x, half.y));
    size_t count = 0;
    for (int corner = 0; corner < 4; corner++) {
        double right = corner < 2 ? 1 : -1, up = corner == 0 || corner == 3 ? 1 : -1;
        for (int i = 0; i < (radius > 0 ? CORNER_POINTS : 1); i++) {
            int step = corner % 2 ? CORNER_POINTS - 1 - i : i;
            points[count++] =
                (rp_xy){middle.x + right * (half.x - radius * (1 - SINES[step])),
                        middle.y + up * (half.y - radius * (1 - SINES[CORNER_POINTS - 1 - step]))};
        }
    }
    return count;
}

void rp_pen_box(rp_pen pen, rp_xy from, rp_xy to, double radius, rp_ink ink, rp_ink lower_ink)
{
    rp_xy points[4 * CORNER_POINTS];
    rp_pen_path(pen, RP_FORM_FILL, 0, ink, lower_ink, points, round_box(points, from, to, radius));
}

void rp_pen_frame(rp_pen pen, rp_xy from, rp_xy to, double radius, double width, rp_ink ink)
{
    rp_xy points[4 * CORNER_POINTS];
    rp_pen_path(pen, RP_FORM_LOOP, width, ink, 0, points, round_box(points, from, to, radius));
}

void rp_pen_oval(rp_pen pen, double x, double y, rp_xy radii, rp_ink ink, rp_ink lower_ink)
{
    const double c = cos(2 * M_PI / OVAL_POINTS), s = sin(2 * M_PI / OVAL_POINTS);
    rp_xy points[OVAL_POINTS], way = {1, 0};
    for (int i = 0; i < OVAL_POINTS; i++) {
        points[i] = (rp_xy){x + radii.x * way.x, y + radii.y * way.y};
        way = (rp_xy){c * way.x - s * way.y, s * way.x + c * way.y};
    }
    rp_pen_path(pen, RP_FORM_FILL, 0, ink, lower_ink, points, OVAL_POINTS);
}

static void add_round(rp_pen pen, rp_form form, rp_xy at, double radius, double width, rp_ink ink)
{
    at = rp_pen_place(pen, at.x, at.y);
    rp_picture_add(pen.picture, shape_of(pen, form, radius, width, ink), &at);
}

void rp_pen_disc(rp_pen pen, double x, double y, double radius, rp_ink ink)
{
    add_round(pen, RP_FORM_DISC, (rp_xy){x, y}, radius, 0, ink);
}

void rp_pen_ring(rp_pen pen, double x, double y, double radius, double width, rp_ink ink)
{
    add_round(pen, RP_FORM_RING, (rp_xy){x, y}, radius, width, ink);
}

void rp_pen_glow(rp_pen pen, double x, double y, double radius, rp_ink ink)
{
    add_round(pen, RP_FORM_GLOW, (rp_xy){x, y}, radius, 0, ink);
}

void rp_pen_star(rp_pen pen, double x, double y, double radius, int points, double waist, rp_ink ink)
{
    rp_xy corners[RP_SHAPE_MAX_POINTS];
    size_t count = 0;
    for (; count < 2 * (size_t)points && count < RP_SHAPE_MAX_POINTS; count++) {
        double angle = M_PI * (double)count / points, reach = radius * (count % 2 ? waist : 1);
        corners[count] = (rp_xy){x + reach * sin(angle), y + reach * cos(angle)};
    }
    rp_pen_path(pen, RP_FORM_FILL, 0, ink, ink, corners, count);
}

void rp_pen_print(rp_pen pen, double x, double y, rp_lettering style, const char *format, ...)
{
    static const char ELLIPSIS[] = "\xe2\x80\xa6";
    char text[MOST_TEXT_BYTES + sizeof ELLIPSIS];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length > MOST_TEXT_BYTES) {
        size_t end = MOST_TEXT_BYTES;
        while (end > 0 && (text[end] & 0xc0) == 0x80)
            end--;
        memcpy(text + end, ELLIPSIS, sizeof ELLIPSIS);
    }

    double width = style.most_width > 0 ? style.most_width : 0.9 * pen.picture->size.x / pen.scale;
    rp_shape shape = shape_of(pen, RP_FORM_TEXT, style.size, width, style.ink), shadow = shape;
    shape.align = shadow.align = style.align;
    rp_xy at = rp_pen_place(pen, x, y);
    shadow.ink = (shape.ink & 255) / 2;
    if (style.ink & 0x80808000)
        rp_picture_add_text(pen.picture, shadow, (rp_xy){at.x, at.y + 0.08 * shape.size}, text);
    rp_picture_add_text(pen.picture, shape, at, text);
}
