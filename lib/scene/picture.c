#include "scene/picture.h"

#include <math.h>
#include <string.h>

#define CAPACITY(array) (sizeof(array) / sizeof *(array))
#define FURTHEST 1e5 /* painters are slow, or wrong, much further out */

void rp_picture_begin(rp_picture *picture, double width, double height)
{
    width = fmax(1, width);
    height = fmax(1, height);
    double least_width = width < 1.4 * height ? RP_PICTURE_NARROW_WIDTH : RP_PICTURE_WIDTH;
    picture->pixels_per_unit = fmin(width / least_width, height / RP_PICTURE_HEIGHT);
    picture->size = (rp_xy){width / picture->pixels_per_unit, height / picture->pixels_per_unit};
    picture->shape_count = picture->point_count = picture->text_length = 0;
    picture->atlas.width = picture->atlas.height = picture->atlas.shelf_x = picture->atlas.shelf_y = 0;
}

void rp_picture_add(rp_picture *picture, rp_shape shape, const rp_xy *points)
{
    if (((shape.ink | shape.lower_ink) & 255) == 0 || shape.count > RP_SHAPE_MAX_POINTS ||
        picture->shape_count == CAPACITY(picture->shapes) ||
        picture->point_count + shape.count > CAPACITY(picture->points))
        return;
    shape.first = (uint32_t)picture->point_count;
    for (size_t i = 0; i < shape.count; i++) {
        float *point = picture->points[picture->point_count++];
        point[0] = (float)rp_within(points[i].x, -FURTHEST, FURTHEST);
        point[1] = (float)rp_within(points[i].y, -FURTHEST, FURTHEST);
    }
    picture->shapes[picture->shape_count++] = shape;
}

void rp_picture_add_text(rp_picture *picture, rp_shape shape, rp_xy at, const char *text)
{
    size_t length = strlen(text);
    if (length == 0 || picture->text_length + length >= sizeof picture->text)
        return;
    shape.text = (uint32_t)picture->text_length;
    for (size_t i = 0; i < length; i++)
        picture->text[picture->text_length++] = (unsigned char)text[i] < ' ' ? ' ' : text[i];
    picture->text[picture->text_length++] = '\0';
    rp_picture_add(picture, shape, &at);
}

rp_ink rp_ink_faded(rp_ink ink, double opacity)
{
    return (ink & ~255u) | (rp_ink)((ink & 255) * rp_within(opacity, 0, 1) + 0.5);
}

rp_ink rp_ink_blend(rp_ink from, rp_ink to, double amount)
{
    rp_ink weight = (rp_ink)(256 * rp_within(amount, 0, 1) + 0.5), blend = 0;
    for (int shift = 0; shift < 32; shift += 8)
        blend |= ((from >> shift & 255) * (256 - weight) + (to >> shift & 255) * weight) / 256 << shift;
    return blend;
}
