/* backdrop.c - the sky, and the layers of distance that slide behind the level. */
#include "scene/view.h"

#include <math.h>

enum { STAR_COUNT = 44, MOST_CLOUDS = 40, MOST_TREES = 200 };

typedef struct layer {
    int seed;
    double parallax;     /* its share of the foreground's movement */
    double drop, height; /* of its base below the horizon, and of its peaks above that */
    double spacing;      /* of its peaks */
    double haze;         /* 0 is the land's own colour, and 1 the sky's */
    double tree_height;  /* 0 for bare mountains */
} layer;

static const layer LAYERS[] = {{10, 0.04, 10, 250, 330, 0.86, 0},
                               {14, 0.09, 55, 190, 260, 0.62, 0},
                               {18, 0.18, 105, 110, 420, 0.40, 44},
                               {22, 0.34, 185, 110, 560, 0.20, 92}};

/* How far a layer has moved left and down. */
static rp_xy shift_of(const rp_view *view, double parallax)
{
    if (view->is_calm)
        return (rp_xy){0, 0};
    return (rp_xy){view->x * view->zoom * parallax, 500 * tanh(view->z * view->scale / 900) * parallax};
}

static void draw_sky(const rp_view *view, rp_pen pen, double horizon_y)
{
    const rp_landscape *look = &view->look;
    rp_xy size = view->picture->size;
    double middle_y = horizon_y - 210;
    rp_pen_box(pen, (rp_xy){-2, -2}, (rp_xy){size.x + 2, middle_y + 2}, 0, look->zenith, look->sky);
    rp_pen_box(pen, (rp_xy){-2, middle_y}, (rp_xy){size.x + 2, horizon_y + 40}, 0, look->sky, look->horizon);
    for (int i = 0; i < STAR_COUNT; i++) {
        double x = rp_chance(0, i) * size.x - shift_of(view, 0.008).x, depth = rp_chance(1, i);
        double light = (1 - depth) * (0.55 + 0.45 * view->pulse * (i % 3 == 0));
        rp_pen_disc(pen, x - floor(x / size.x) * size.x, depth * (middle_y + 40), 0.8 + 1.1 * rp_chance(2, i),
                    rp_ink_faded(RP_INK_WHITE, light));
    }
    rp_xy sun = {0.72 * size.x, horizon_y - 205};
    rp_pen_glow(pen, sun.x, sun.y, 290, rp_ink_faded(look->horizon, 0.6 + 0.15 * view->pulse));
    rp_pen_disc(pen, sun.x, sun.y, 96 + 8 * view->pulse, rp_ink_faded(look->sun, 0.14));
    rp_pen_disc(pen, sun.x, sun.y, 70 + 2 * view->pulse, look->sun);
}

static void draw_clouds(const rp_view *view, rp_pen pen, double horizon_y)
{
    const double spacing = 330;
    double travel = shift_of(view, 0.025).x, first = floor(travel / spacing) - 1;
    for (int i = 0; i < view->picture->size.x / spacing + 2 && i < MOST_CLOUDS; i++) {
        double cell = first + i, x = (cell + 0.5 * rp_chance(3, cell)) * spacing - travel;
        double up = rp_chance(4, cell), y = horizon_y - 150 - 170 * up,
               length = 110 + 130 * rp_chance(5, cell);
        rp_ink ink = rp_ink_faded(view->look.horizon, 0.34 - 0.2 * up);
        RP_LINE(pen, 16, ink, {x, y}, {x + length, y});
        RP_LINE(pen, 12, ink, {x + 0.45 * length, y + 17}, {x + 1.25 * length, y + 17});
    }
}

static double noise(int seed, double place, bool is_smooth)
{
    double cell = floor(place), t = place - cell;
    if (is_smooth)
        t = t * t * (3 - 2 * t);
    return rp_chance(seed, cell) * (1 - t) + rp_chance(seed, cell + 1) * t;
}

/* `place` counts peaks. */
static double height_of(const layer *l, double place)
{
    if (l->tree_height > 0)
        return l->height * (0.8 * noise(l->seed, place, true) + 0.2 * noise(l->seed + 1, 2 * place, true));
    double peak = 1 - fabs(2 * (place - floor(place)) - 1);
    return l->height * (0.22 * noise(l->seed, place, false) + 0.1 * noise(l->seed + 1, 8 * place, false) +
                        peak * (0.2 + 0.48 * rp_chance(l->seed + 2, floor(place))));
}

static void draw_trees(const rp_view *view, const layer *l, double travel, double base_y, rp_ink ink)
{
    double spacing = 0.62 * l->tree_height, first = floor(travel / spacing) - 1;
    for (int i = 0; i < view->picture->size.x / spacing + 2 && i < MOST_TREES; i++) {
        double cell = first + i, x = (cell + 0.6 * rp_chance(l->seed + 2, cell)) * spacing;
        if (noise(l->seed + 3, cell / 4, true) < 0.52)
            continue;
        rp_xy foot = {x - travel, base_y - height_of(l, x / l->spacing) + 3};
        rp_pen pen =
            rp_pen_upright(view->picture, foot, l->tree_height * (0.6 + 0.5 * rp_chance(l->seed, cell)));
        RP_FILL(pen, ink, ink, {0, 1}, {0.15, 0.66}, {0.08, 0.62}, {0.22, 0.36}, {0.13, 0.35}, {0.28, 0.06},
                {0, -0.08}, {-0.28, 0.06}, {-0.13, 0.35}, {-0.22, 0.36}, {-0.08, 0.62}, {-0.15, 0.66});
    }
}

static void draw_layer(const rp_view *view, const layer *l, double horizon_y, double bottom_y)
{
    const rp_landscape *look = &view->look;
    rp_xy shift = shift_of(view, l->parallax), skyline[RP_SHAPE_MAX_POINTS];
    double step = l->spacing / (l->tree_height > 0 ? 16 : 8), base_y = horizon_y + l->drop + shift.y;
    while (view->picture->size.x / step + 3 > RP_SHAPE_MAX_POINTS)
        step *= 2;
    uint32_t count = 0;
    for (double first = floor(shift.x / step); count < view->picture->size.x / step + 2; count++) {
        double x = (first + count) * step;
        skyline[count] = (rp_xy){x - shift.x, base_y - height_of(l, x / l->spacing)};
    }
    rp_ink ink = rp_ink_blend(look->land, rp_ink_blend(look->sky, look->horizon, 0.22), l->haze);
    rp_ink mist =
        rp_ink_blend(ink, rp_ink_blend(look->sky, look->horizon, 0.55), l->tree_height > 0 ? 0.45 : 0.6);
    if (l->tree_height > 0)
        draw_trees(view, l, shift.x, base_y, ink);
    rp_picture_add(view->picture,
                   (rp_shape){RP_FORM_RIDGE, ink, mist, .count = count, .size = (float)bottom_y}, skyline);
}

void rp_backdrop_draw(const rp_view *view)
{
    const size_t count = sizeof LAYERS / sizeof *LAYERS;
    rp_pen pen = rp_pen_on(view->picture);
    double horizon_y = view->anchor.y - 95;
    draw_sky(view, pen, horizon_y);
    draw_clouds(view, pen, horizon_y);
    /* Each reaches down only to where the next is sure to cover it. */
    for (size_t i = 0; i < count; i++)
        draw_layer(view, &LAYERS[i], horizon_y,
                   i + 1 < count
                       ? horizon_y + LAYERS[i + 1].drop + shift_of(view, LAYERS[i + 1].parallax).y + 2
                       : view->picture->size.y + 2);
}
