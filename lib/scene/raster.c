#include "scene/raster.h"

#include <math.h>
#include <string.h>

#define SAMPLES_PER_PIXEL 1.3 /* along a side: the painter's scaling smooths the edges */
#define MOST_SAMPLES_PER_UNIT 1.3

/* The part of the atlas that is being drawn. */
typedef struct tile {
    rp_picture *picture;
    float *depths;
    int left, top, width, height;
    float origin_x, origin_y, scale;
} tile;

/* A value that is linear over a facet, in samples from the tile's corner. */
typedef struct plane {
    float at_origin, per_x, per_y;
} plane;

void rp_raster_add(rp_raster *raster, const rp_facet *facet)
{
    if (raster->count < RP_RASTER_MAX_FACETS)
        raster->facets[raster->count++] = *facet;
}

static float lesser(float a, float b)
{
    return b < a ? b : a;
}

static float greater(float a, float b)
{
    return b > a ? b : a;
}

static plane plane_of(const float *x, const float *y, float per_area, float a, float b, float c)
{
    float per_x = ((b - a) * (y[2] - y[0]) - (c - a) * (y[1] - y[0])) * per_area;
    float per_y = ((c - a) * (x[1] - x[0]) - (b - a) * (x[2] - x[0])) * per_area;
    return (plane){a - per_x * (x[0] - 0.5f) - per_y * (y[0] - 0.5f), per_x, per_y};
}

static float value_at(plane p, int x, int y)
{
    return p.at_origin + p.per_x * (float)x + p.per_y * (float)y;
}

static uint32_t wrapped(float place, uint32_t size)
{
    uint32_t texel = (uint32_t)greater(0, (place - floorf(place)) * (float)size);
    return texel < size ? texel : 0;
}

/* A facet's colour in 256ths: a factor of each channel, and what is then added. */
typedef struct paint {
    uint32_t factors[3], tints[3];
} paint;

static paint paint_of(const rp_facet *facet)
{
    paint p;
    uint32_t cover = facet->tint & 255;
    for (int i = 0; i < 3; i++) {
        p.factors[i] = (facet->ink >> (24 - 8 * i) & 255) * (255 - cover) / 254;
        p.tints[i] = (facet->tint >> (24 - 8 * i) & 255) * cover / 255;
    }
    return p;
}

static void shade(uint8_t *pixel, const paint *p, const uint8_t *texel, float light)
{
    uint32_t lit = (uint32_t)(256 * lesser(16, greater(0, light)));
    for (int i = 0; i < 3; i++) {
        uint32_t value = (texel[i] * p->factors[i] * lit >> 16) + p->tints[i];
        pixel[i] = (uint8_t)(value < 255 ? value : 255);
    }
    pixel[3] = 255;
}

/* The first sample whose middle is at or after a place. */
static int first_sample(float place, int most)
{
    return (int)lesser((float)most, greater(0, ceilf(place - 0.5f)));
}

/* Both facets at an edge work it out from its upper end, so they leave no crack. */
static float edge_x(const float *x, const float *y, int upper, int lower, float row)
{
    return x[upper] + (x[lower] - x[upper]) * (row - y[upper]) / (y[lower] - y[upper]);
}

static void draw_facet(const tile *t, const rp_facet *facet)
{
    static const uint8_t PLAIN[4] = {255, 255, 255, 255};
    const rp_facet_corner *c[3] = {&facet->corners[0], &facet->corners[1], &facet->corners[2]};
    for (int pass = 0; pass < 3; pass++) {
        const rp_facet_corner **pair = &c[pass % 2], *first = pair[0];
        if (first->y > pair[1]->y) {
            pair[0] = pair[1];
            pair[1] = first;
        }
    }
    float x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = (c[i]->x - t->origin_x) * t->scale;
        y[i] = (c[i]->y - t->origin_y) * t->scale;
    }
    float area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    int top = first_sample(y[0], t->height), bottom = first_sample(y[2], t->height);
    if (top == bottom || !(fabsf(area) > 1e-4f))
        return;
    plane depth = plane_of(x, y, 1 / area, c[0]->depth, c[1]->depth, c[2]->depth),
          u = plane_of(x, y, 1 / area, c[0]->u, c[1]->u, c[2]->u),
          v = plane_of(x, y, 1 / area, c[0]->v, c[1]->v, c[2]->v),
          light = plane_of(x, y, 1 / area, c[0]->light, c[1]->light, c[2]->light);
    const paint color = paint_of(facet);
    const rp_texture *texture = facet->texture;
    bool is_flat = !texture && c[0]->light == c[1]->light && c[0]->light == c[2]->light;
    uint8_t flat[4];
    shade(flat, &color, PLAIN, c[0]->light);

    for (int row = top; row < bottom; row++) {
        float middle = (float)row + 0.5f, one = edge_x(x, y, 0, 2, middle);
        float other = middle < y[1] ? edge_x(x, y, 0, 1, middle) : edge_x(x, y, 1, 2, middle);
        int column = first_sample(lesser(one, other), t->width),
            end = first_sample(greater(one, other), t->width);
        float *nearest = t->depths + row * t->width, here = value_at(depth, column, row);
        uint8_t(*pixels)[4] = t->picture->atlas.pixels[t->top + row] + t->left;
        for (; column < end; column++, here += depth.per_x) {
            if (here >= nearest[column])
                continue;
            const uint8_t *texel = PLAIN;
            if (texture)
                texel = texture->bytes.items +
                        4 * (size_t)(wrapped(value_at(v, column, row), texture->height) * texture->width +
                                     wrapped(value_at(u, column, row), texture->width));
            if (texel[3] < 128)
                continue;
            nearest[column] = here;
            if (is_flat)
                memcpy(pixels[column], flat, sizeof flat);
            else
                shade(pixels[column], &color, texel, value_at(light, column, row));
        }
    }
}

/* Tiles stand side by side on shelves. */
static bool make_room(tile *t)
{
    rp_picture *picture = t->picture;
    if (picture->atlas.shelf_x + t->width > RP_ATLAS_SIDE) {
        picture->atlas.shelf_x = 0;
        picture->atlas.shelf_y = picture->atlas.height;
    }
    t->left = picture->atlas.shelf_x;
    t->top = picture->atlas.shelf_y;
    if (t->top + t->height > RP_ATLAS_SIDE)
        return false;
    picture->atlas.shelf_x += t->width;
    if (picture->atlas.width < t->left + t->width)
        picture->atlas.width = t->left + t->width;
    if (picture->atlas.height < t->top + t->height)
        picture->atlas.height = t->top + t->height;
    for (int row = 0; row < t->height; row++)
        memset(picture->atlas.pixels[t->top + row][t->left], 0, 4 * (size_t)t->width);
    memset(t->depths, 0x7f, (size_t)(t->width * t->height) * sizeof *t->depths); /* 3e38 in each */
    return true;
}

void rp_raster_flush(rp_raster *raster, rp_picture *picture, double opacity)
{
    const float margin = 4; /* clear samples all round, for the painter to blend with */
    size_t count = raster->count;
    raster->count = 0;
    float left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < 3 * count; i++) {
        const rp_facet_corner *corner = &raster->facets[i / 3].corners[i % 3];
        left = lesser(left, corner->x);
        right = greater(right, corner->x);
        top = lesser(top, corner->y);
        bottom = greater(bottom, corner->y);
    }
    left = greater(left, -margin) - margin;
    top = greater(top, -margin) - margin;
    right = lesser(right, (float)picture->size.x + margin) + margin;
    bottom = lesser(bottom, (float)picture->size.y + margin) + margin;
    if (!(right - left > 2 * margin && bottom - top > 2 * margin))
        return;

    double scale = fmin(fmin(SAMPLES_PER_PIXEL * picture->pixels_per_unit, MOST_SAMPLES_PER_UNIT),
                        (RP_RASTER_MAX_SIDE - 1) / greater(right - left, bottom - top));
    tile t = {picture,
              raster->depths,
              .width = (int)((right - left) * scale) + 1,
              .height = (int)((bottom - top) * scale) + 1,
              left,
              top,
              (float)scale};
    if (!make_room(&t))
        return;
    for (int is_back = 0; is_back < 2; is_back++)
        for (size_t i = 0; i < count; i++)
            if (raster->facets[i].is_back == is_back)
                draw_facet(&t, &raster->facets[i]);
    rp_xy corners[] = {{left, top},
                       {left + t.width / scale, top + t.height / scale},
                       {t.left, t.top},
                       {t.left + t.width, t.top + t.height}};
    rp_picture_add(picture, (rp_shape){RP_FORM_SPRITE, rp_ink_faded(0xffffffff, opacity), .count = 4},
                   corners);
}
