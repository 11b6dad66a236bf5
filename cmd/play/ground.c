#include "play/ground.h"

#include "base/number.h"
#include "play/font.h"
#include "play/theme.h"

#include <math.h>

#define MAX_SLABS 256
#define MAX_BEAT_LINES 200

static const ink top_color = INK(0x4b4a8c), face_color = INK(0x1f1d4a), side_color = INK(0x141233);

/* The track has depth: 1 is its near edge and -1 its far one. It is seen from straight before the runner. */
static point in_depth(const camera *view, point at, double depth)
{
    return (point){at.x + (at.x - view->anchor.x) * 0.045 * depth, at.y + 15 * depth};
}

static point place(const camera *view, const rp_course *course, double time_s, double z)
{
    return camera_point(view, rp_course_x(course, time_s), z);
}

static void draw_side(canvas *c, const camera *view, point at, double bottom)
{
    point far = in_depth(view, at, -1), near = in_depth(view, at, 1);
    canvas_polygon(c, (point[]){far, near, {near.x, bottom}, {far.x, bottom}}, 4, side_color);
}

static void draw_beat_lines(canvas *c, const camera *view, const rp_course *course, const rp_slab *s)
{
    const rp_tempo_map *tempo = &course->tempo;
    double beat = rp_tempo_beat(tempo, s->from_s);
    for (int i = 0; i < MAX_BEAT_LINES; i++) {
        beat = rp_tempo_next_line(tempo, beat, 1);
        double time_s = rp_tempo_time_s(tempo, beat);
        if (time_s > s->to_s)
            break;
        rp_bar bar = rp_tempo_bar_at(tempo, beat);
        bool opens_bar = beat == bar.start_beat;
        point at = place(view, course, time_s, s->z), near = in_depth(view, at, 1);
        ink color = ink_faded(theme_white, (opens_bar ? 0.6 : 0.25) + 0.3 * view->pulse);
        canvas_segment(c, in_depth(view, at, -1), near, opens_bar ? 3 : 2, color);
        canvas_gradient(c, (point){near.x - 1, near.y}, (point){near.x + 1, near.y + (opens_bar ? 90 : 36)},
                        ink_faded(color, 0.6), ink_faded(color, 0));
        if (opens_bar && bar.number > 0)
            font_print(c, (point){near.x + 12, near.y + 24},
                       (lettering){13, ALIGN_LEFT, ink_faded(theme_dim, 0.7)}, "%ld", bar.number);
    }
}

static void draw_slab(canvas *c, const camera *view, point from, point to, double bottom)
{
    point left = in_depth(view, from, 1), right = in_depth(view, to, 1);
    ink edge = ink_blend(theme_dim, theme_white, view->pulse);
    canvas_gradient(c, left, (point){right.x, bottom}, face_color, theme_night);
    canvas_gradient(c, left, (point){right.x, left.y + 30}, ink_faded(edge, 0.08 + 0.2 * view->pulse),
                    ink_faded(edge, 0));
    point top[] = {in_depth(view, from, -1), in_depth(view, to, -1), right, left};
    canvas_polygon(c, top, RP_COUNT(top), top_color);
    canvas_outline(c, top, RP_COUNT(top), 1.5, ink_faded(edge, 0.45));
    canvas_segment(c, left, right, 3, edge);
    canvas_segment(c, left, (point){left.x, bottom}, 2, ink_faded(edge, 0.35));
    canvas_segment(c, right, (point){right.x, bottom}, 2, ink_faded(edge, 0.35));
}

void ground_draw(canvas *c, const camera *view, const rp_course *course)
{
    struct {
        rp_slab items[MAX_SLABS];
        size_t count;
    } all = {.count = 0};
    rp_slab next = {.to_s = view->left_s};
    while (all.count < MAX_SLABS && rp_course_next_slab(course, &next, view->right_s))
        all.items[all.count++] = next;
    point size = canvas_size(c);
    /* What glows at the bottom of the pits. */
    canvas_gradient(c, (point){0, size.y - 190}, size, ink_faded(theme_late, 0), ink_faded(theme_late, 0.75));
    for (size_t i = 0; i < all.count; i++) {
        draw_side(c, view, place(view, course, all.items[i].from_s, all.items[i].z), size.y);
        draw_side(c, view, place(view, course, all.items[i].to_s, all.items[i].z), size.y);
    }
    for (size_t i = 0; i < all.count; i++) {
        const rp_slab *s = &all.items[i];
        draw_slab(c, view, place(view, course, s->from_s, s->z), place(view, course, s->to_s, s->z), size.y);
        if (course->tempo.count > 0)
            draw_beat_lines(c, view, course, s);
    }
}
