#include "play/boss.h"

#include "base/number.h"
#include "level/level.h"
#include "play/theme.h"

#include <math.h>

#define STAND_OFF 620 /* how far ahead of the runner it keeps, in canvas units */

static const ink armor = INK(0x34305e);

static void draw_plate(canvas *c, const camera *view, point feet, point middle, point size)
{
    point from = camera_beside(view, feet, middle.x - size.x / 2, middle.y + size.y / 2);
    point to = camera_beside(view, from, size.x, -size.y);
    canvas_gradient(c, from, to, ink_blend(armor, theme_white, 0.15), armor);
    canvas_frame(c, from, to, 2, theme_dim);
}

/* It backs away from the runner for as long as its event lasts, and is then left behind. */
void boss_draw(canvas *c, const camera *view, const rp_run *run, const rp_piece *piece)
{
    if (rp_event_traits(run->course->level, piece->event).body)
        return;
    double time_s = rp_clamp(view->time_s, piece->time_s, piece->end_s);
    point feet = camera_point(view, rp_course_x(run->course, time_s), rp_course_floor_z(run->course, time_s));
    feet.x += STAND_OFF;
    point body = camera_beside(view, feet, 0, -8 * view->pulse);
    for (int side = -1; side <= 1; side += 2) {
        double step = fmax(0, 14 * side * sin(12 * time_s));
        draw_plate(c, view, feet, (point){26 * side, 45 + step}, (point){30, 90});
        draw_plate(c, view, body, (point){74 * side, 135}, (point){28, 100});
    }
    draw_plate(c, view, body, (point){0, 140}, (point){110, 110});
    draw_plate(c, view, body, (point){0, 224}, (point){62, 48});
    canvas_glow(c, camera_beside(view, body, 0, 150), 46 * view->scale,
                ink_faded(theme_late, 0.5 + view->pulse));
    canvas_segment(c, camera_beside(view, body, -26, 226), camera_beside(view, body, 8, 230), 8 * view->scale,
                   theme_late);
}
