/* ground.c - the track, with its pits and ledges, and the beats marked along it. */
#include "scene/view.h"

#include <math.h>

#define ISLAND_WIDTH 190 /* a shorter slab between two pits floats */
#define TURF_DEPTH 15
enum { MOST_SLABS = 256, MOST_BEATS = 100 };

static void draw_beats(const rp_view *view, const rp_slab *slab)
{
    const rp_tempo_map *tempo = &view->course->tempo;
    double beat = rp_tempo_beat(tempo, slab->from_s);
    for (int i = 0; i < MOST_BEATS; i++) {
        beat = rp_tempo_next_line(tempo, beat, 1);
        double time_s = rp_tempo_time_s(tempo, beat), x = rp_course_x(view->course, time_s);
        if (time_s >= slab->to_s)
            break;
        double room = rp_view_span(view, fmin(x - rp_course_x(view->course, slab->from_s),
                                              rp_course_x(view->course, slab->to_s) - x));
        if (room < 22)
            continue;
        rp_bar bar = rp_tempo_bar_at(tempo, beat);
        bool opens_bar = beat == bar.start_beat;
        rp_pen pen = rp_view_pen(view, x, slab->z);
        rp_pen_star(pen, 0, -42, (opens_bar ? 9 : 5.5) + 2.5 * view->pulse, 2, 0.75,
                    rp_ink_faded(view->look.turf, 0.5 + 0.5 * view->pulse));
        if (opens_bar && bar.number > 0 && room > ISLAND_WIDTH / 2.0)
            rp_pen_print(pen, 0, -68,
                         (rp_lettering){17, RP_ALIGN_CENTER, rp_ink_faded(view->look.turf, 0.45), 0}, "%ld",
                         bar.number);
    }
}

/* Stones, drips of turf and tufts of grass, at places that belong to the level. `left` is where the pen is.
 */
static void draw_details(const rp_view *view, rp_pen pen, double left, double width, bool floats, rp_ink moss)
{
    const double spacing = 46;
    double first = ceil((left + 16) / spacing);
    rp_ink stone = rp_ink_faded(view->look.turf, 0.06);
    for (int i = 0; i < 120 && (first + i) * spacing < left + width - 30; i++) {
        double cell = first + i, x = cell * spacing - left, luck = rp_chance(30, cell);
        rp_pen_disc(pen, x + 8, -TURF_DEPTH, 6 + 7 * luck, moss);
        if (!floats && x > 30 && luck > 0.45) {
            double y = -62 - 170 * rp_chance(31, cell);
            RP_LINE(pen, 9 + 12 * rp_chance(32, cell), stone, {x - 10, y}, {x + 10 * luck, y});
        }
        if (luck < 0.2)
            RP_LINE(pen, 2.5, moss, {x - 4, 7}, {x, -2}, {x + 3, 11 + 2 * view->pulse}, {x + 5, -2},
                    {x + 11, 6});
    }
}

static void draw_slab(const rp_view *view, const rp_slab *slab, bool is_between_pits)
{
    const rp_landscape *look = &view->look;
    double from_x = rp_course_x(view->course, slab->from_s);
    double width = rp_view_span(view, rp_course_x(view->course, slab->to_s) - from_x);
    rp_pen pen = rp_view_pen(view, from_x, slab->z);
    rp_ink soil = rp_ink_blend(look->land, RP_INK_NIGHT, 0.15), deep = rp_ink_blend(soil, RP_INK_NIGHT, 0.8);
    rp_ink moss = rp_ink_blend(look->turf, look->sky, 0.5);
    bool floats = is_between_pits && width < ISLAND_WIDTH;
    if (floats) {
        double depth = 56 + 0.3 * width;
        RP_FILL(pen, soil, deep, {0, -4}, {width, -4}, {0.95 * width, -0.5 * depth},
                {0.74 * width, -0.72 * depth}, {0.52 * width, -1.15 * depth}, {0.3 * width, -0.8 * depth},
                {0.06 * width, -0.56 * depth});
    } else {
        double bottom = fmin(-8, (pen.origin.y - view->picture->size.y - 4) / view->scale);
        rp_pen_box(pen, (rp_xy){0, -4}, (rp_xy){width, bottom}, 0, soil, deep);
        rp_pen_box(pen, (rp_xy){fmax(0, width - 7), -4}, (rp_xy){width, bottom}, 0, rp_ink_faded(moss, 0.3),
                   rp_ink_faded(moss, 0));
    }
    draw_details(view, pen, rp_view_span(view, from_x), width, floats, moss);
    rp_pen_box(pen, (rp_xy){-4, 0}, (rp_xy){width + 4, -TURF_DEPTH - 4}, 8, moss, moss);
    rp_pen_box(pen, (rp_xy){-4, 0}, (rp_xy){width + 4, -9}, 4,
               rp_ink_blend(look->turf, RP_INK_WHITE, 0.6 * view->pulse), look->turf);
    if (view->course->tempo.count > 0)
        draw_beats(view, slab);
}

void rp_ground_draw(const rp_view *view)
{
    rp_slab slab = {.to_s = view->left_s};
    double before_s = view->left_s;
    bool more = rp_course_next_slab(view->course, &slab, view->right_s);
    for (int i = 0; more && i < MOST_SLABS; i++) {
        rp_slab next = slab;
        more = rp_course_next_slab(view->course, &next, view->right_s);
        draw_slab(view, &slab, slab.from_s > before_s && slab.to_s < (more ? next.from_s : view->right_s));
        before_s = slab.to_s;
        slab = next;
    }
}
