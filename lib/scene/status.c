/* status.c - the figures over the world: lives, coins, progress, score, pass mark and the boss's health. */
#include "scene/art.h"
#include "scene/scene.h"

#include <math.h>

#define EDGE 28
#define ROW 38
enum { MOST_HEARTS = 5, MOST_TICKS = 100 };

static void draw_meter(rp_pen pen, double width, double share, rp_ink ink)
{
    RP_LINE(pen, 12, rp_ink_faded(RP_INK_NIGHT, 0.55), {0, 0}, {width, 0});
    if (share > 0)
        RP_LINE(pen, 7, ink, {0, 0}, {width * fmin(share, 1), 0});
}

static void draw_lives(rp_pen pen, const rp_run *run)
{
    size_t lives = (size_t)run->course->rules.lives;
    for (size_t i = 0; i < (lives > MOST_HEARTS ? 1 : lives); i++)
        rp_art_heart(rp_pen_moved(pen, 14 + 33 * (double)i, 0),
                     i < run->lives_left ? RP_INK_BAD : rp_ink_faded(RP_INK_WHITE, 0.22));
    if (lives > MOST_HEARTS)
        rp_pen_print(pen, 36, 0, (rp_lettering){26, RP_ALIGN_LEFT, RP_INK_WHITE, 0}, "%zu",
                     (size_t)run->lives_left);
}

static void draw_belongings(rp_pen pen, const rp_scene *scene, const rp_view *view, const char *mode)
{
    const rp_run *run = view->run;
    if (run->course->rules.lives > 0) {
        draw_lives(pen, run);
        pen = rp_pen_moved(pen, 0, -ROW);
    }
    if (run->course->coins > 0) {
        double size = view->is_calm ? 1 : 1 + 0.35 * rp_view_life_left(view, scene->effects.coin_s, 0.15);
        rp_art_coin(rp_pen_scaled(rp_pen_moved(pen, 14, 0), size, size), false, 0);
        rp_pen_print(pen, 36, 0, (rp_lettering){24, RP_ALIGN_LEFT, RP_INK_WHITE, 0}, "%zu / %zu",
                     run->counts[RP_RESULT_COLLECTED], run->course->coins);
        pen = rp_pen_moved(pen, 0, -ROW);
    }
    rp_pen_print(pen, 0, 0, (rp_lettering){20, RP_ALIGN_LEFT, RP_INK_DIM, 0}, "%s", mode);
}

static double share_at(const rp_course *course, double time_s)
{
    return rp_within((time_s - course->start_s) / (course->end_s - course->start_s), 0, 1);
}

static void draw_progress(rp_pen pen, const rp_view *view, double width)
{
    const rp_course *course = view->course;
    double done = share_at(course, view->time_s);
    draw_meter(pen, width, done, RP_INK_GOLD);
    for (size_t i = 0; i < course->checkpoints.count && i < MOST_TICKS; i++) {
        double share = share_at(course, course->pieces.items[course->checkpoints.items[i]].time_s);
        rp_pen_star(pen, width * share, 0, 9, 2, 0.7, share <= done ? RP_INK_GOLD : RP_INK_DIM);
    }
    rp_pen_disc(pen, width * done, 0, 8, RP_INK_WHITE);
}

static void draw_pass_mark(rp_pen pen, const rp_run *run)
{
    const double width = 170, mark = run->course->rules.pass_mark;

    double share = rp_run_share(run);
    rp_ink ink = share >= mark ? 0x6ff0b0ffu : RP_INK_BAD;
    pen = rp_pen_moved(pen, -width - 4, 0);
    draw_meter(pen, width, share, ink);
    RP_LINE(pen, 3, RP_INK_WHITE, {width * mark, -9}, {width * mark, 9});
    rp_pen_print(pen, -4, -24, (rp_lettering){19, RP_ALIGN_LEFT, ink, 0}, "%.0f%%",
                 floor(100 * share + 1e-9));
    rp_pen_print(pen, width + 4, -24, (rp_lettering){19, RP_ALIGN_RIGHT, RP_INK_DIM, 0}, "pass %.3g%%",
                 100 * mark);
}

static void draw_score(rp_pen pen, const rp_run *run)
{
    rp_pen_print(pen, 0, 0, (rp_lettering){38, RP_ALIGN_RIGHT, RP_INK_WHITE, 200}, "%06lld", run->score);
    pen = rp_pen_moved(pen, 0, -ROW);
    if (run->course->rules.pass_mark > 0 && run->course->rules.pass_mark < 1) {
        draw_pass_mark(pen, run);
        pen = rp_pen_moved(pen, 0, -1.5 * ROW);
    }
    if (run->combo > 1)
        rp_pen_print(pen, 0, 0, (rp_lettering){26, RP_ALIGN_RIGHT, RP_INK_GOLD, 200}, "%zu combo",
                     run->combo);
}

/* The colour that is worn stands out. A touch screen has pads instead. */
static void draw_colors(rp_pen pen, const rp_scene *scene, rp_color worn)
{
    for (rp_color color = 0; color < RP_COLOR_COUNT; color++) {
        double half = color == worn ? 21 : 16;
        rp_pen at = rp_pen_faded(rp_pen_moved(pen, (color - 1.5) * 54, 0), color == worn ? 1 : 0.6);
        rp_art_tile(rp_pen_moved(at, 0, 52), color, (rp_xy){-half, -half}, (rp_xy){half, half});
        rp_pen_print(at, 0, 17, (rp_lettering){16, RP_ALIGN_CENTER, RP_INK_WHITE, 0}, "%s",
                     rp_button_name(scene->device, (rp_control)color));
    }
}

static void draw_count_in(rp_pen pen, const rp_view *view, double count_in_s)
{
    double counts = 2 * count_in_s, part = counts - floor(counts);
    rp_pen_disc(pen, 0, 0, 66, rp_ink_faded(RP_INK_NIGHT, 0.45));
    rp_pen_ring(pen, 0, 0, view->is_calm ? 66 : 66 + 30 * (1 - part), 4, rp_ink_faded(RP_INK_GOLD, part));
    rp_pen_print(pen, 0, 0, (rp_lettering){88, RP_ALIGN_CENTER, RP_INK_WHITE, 0}, "%.0f",
                 fmin(3, ceil(counts)));
}

void rp_status_draw(const rp_scene *scene, const rp_view *view, rp_pose pose, const rp_status *status)
{
    rp_picture *picture = view->picture;
    double scale = scene->status_scale, width = picture->size.x / scale, bar_width = fmin(520, width - 470),
           health;
    rp_pen top = rp_pen_moved(rp_pen_upright(picture, (rp_xy){0, 0}, scale), 0, -EDGE - 12);
    draw_belongings(rp_pen_moved(top, EDGE, 0), scene, view, status->mode);
    draw_progress(rp_pen_moved(top, (width - bar_width) / 2, 0), view, bar_width);
    draw_score(rp_pen_moved(top, width - EDGE, 0), view->run);

    const char *foe = rp_battle_foe(scene->battle, view, &health);
    if (foe) {
        rp_pen pen = rp_pen_moved(top, width / 2, -ROW);
        draw_meter(rp_pen_scaled(rp_pen_moved(pen, -0.35 * bar_width, 0), 1.6, 1.6), 0.7 * bar_width / 1.6,
                   health, RP_INK_BAD);
        rp_pen_print(pen, 0, -26, (rp_lettering){21, RP_ALIGN_CENTER, RP_INK_WHITE, bar_width}, "%s", foe);
    }

    if (scene->colors && scene->device != RP_DEVICE_TOUCH)
        draw_colors(rp_pen_upright(picture, (rp_xy){picture->size.x / 2, picture->size.y}, scale), scene,
                    pose.color);
    if (status->count_in_s > 0)
        draw_count_in(rp_pen_upright(picture, (rp_xy){picture->size.x / 2, view->anchor.y - 250}, 1), view,
                      status->count_in_s);
}
