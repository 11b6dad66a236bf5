/* panels.c - draws the screens: a heading, a menu, and beside it how to play or the results of a run. */
#include "base/number.h"
#include "play/game.h"
#include "scene/art.h"

#include <math.h>
#include <stdio.h>

#define PANEL_WIDTH 560
#define PANEL_HEIGHT 560
#define PADDING 30
#define LEGEND_ROW 48

static rp_lettering lettering(double size, rp_alignment align, rp_ink ink)
{
    return (rp_lettering){size, align, ink, PANEL_WIDTH - 2 * PADDING};
}

static void draw_rule(rp_pen pen, double y)
{
    RP_LINE(pen, 1, rp_ink_faded(RP_INK_WHITE, 0.14), {PADDING, y}, {PANEL_WIDTH - PADDING, y});
}

/* Only what the level has, with the buttons of the device in hand. */
static void draw_help(rp_pen pen, const rp_scene *scene)
{
    rp_pen_print(pen, PADDING, -34, lettering(15, RP_ALIGN_LEFT, RP_INK_GOLD), "HOW TO PLAY");
    pen = rp_pen_moved(pen, 0, -76);
    if (scene->colors) {
        rp_pen_print(pen, PADDING, 0, lettering(19, RP_ALIGN_LEFT, RP_INK_WHITE), "Change colour");
        for (rp_color color = 0; color < RP_COLOR_COUNT; color++) {
            rp_pen at =
                rp_pen_moved(pen, PANEL_WIDTH - PADDING - 15 - 82 * (RP_COLOR_COUNT - 1.0 - color), 0);
            rp_art_tile(rp_pen_moved(at, -35, 0), color, (rp_xy){-14, -15}, (rp_xy){14, 13});
            rp_art_key(at, rp_button_name(scene->device, (rp_control)color));
        }
        pen = rp_pen_moved(pen, 0, -LEGEND_ROW);
    }
    for (rp_kind kind = 0; kind < RP_KIND_UNKNOWN; kind++) {
        rp_legend line = rp_legend_of(kind, scene->device);
        if (!line.advice || !(scene->kinds >> kind & 1))
            continue;
        rp_legend_draw(rp_pen_scaled(rp_pen_moved(pen, PADDING + 22, 0), 0.44, 0.44), kind);
        rp_pen_print(pen, PADDING + 62, 0, (rp_lettering){19, RP_ALIGN_LEFT, RP_INK_WHITE, 360}, "%s",
                     line.advice);
        if (line.control != RP_CONTROL_NONE)
            rp_art_key(rp_pen_moved(pen, PANEL_WIDTH - PADDING - 35, 0),
                       rp_button_name(scene->device, line.control));
        pen = rp_pen_moved(pen, 0, -LEGEND_ROW);
    }
}

/* About the middle of its axis. */
static void draw_histogram(rp_pen pen, const rp_summary *s)
{
    const double width = (PANEL_WIDTH - 2.0 * PADDING) / RP_SUMMARY_BINS, height = 180;
    const int middle = RP_SUMMARY_BINS / 2;
    double tallest = 1;
    for (int i = 0; i < RP_SUMMARY_BINS; i++)
        tallest = fmax(tallest, (double)s->bins[i]);
    for (int i = -middle; i <= middle; i++) {
        double error_ms = i * s->bin_ms, x = i * width,
               tall = 3 + height * (double)s->bins[middle + i] / tallest;
        rp_ink ink = rp_result_ink(fabs(error_ms) <= 1000 * s->course->rules.on_time_s ? RP_RESULT_ON_TIME
                                   : i < 0                                             ? RP_RESULT_EARLY
                                                                                       : RP_RESULT_LATE);
        rp_pen_box(pen, (rp_xy){x - width / 2 + 1.5, 0}, (rp_xy){x + width / 2 - 1.5, tall}, 3, ink, ink);
        if (i % 4 == 0)
            rp_pen_print(pen, x, -18, lettering(14, RP_ALIGN_CENTER, RP_INK_DIM), i ? "%+.0f" : "%.0f",
                         error_ms);
    }
    if (s->presses > 0)
        rp_pen_print(pen, 0, -52, lettering(18, RP_ALIGN_CENTER, RP_INK_WHITE),
                     "%.0f ms %s on average, spread %.0f ms", fabs(s->mean_error_ms),
                     fabs(s->mean_error_ms) < 0.5 ? "off"
                     : s->mean_error_ms < 0       ? "early"
                                                  : "late",
                     s->deviation_ms);
}

/* One of a row of `count`. */
static void draw_tally(rp_pen pen, int index, int count, const char *name, rp_ink ink, const char *value)
{
    double width = (PANEL_WIDTH - 2.0 * PADDING) / count, x = PADDING + (index + 0.5) * width;
    rp_pen_print(pen, x, 0, (rp_lettering){32, RP_ALIGN_CENTER, ink, width - 8}, "%s", value);
    rp_pen_print(pen, x, -34, (rp_lettering){16, RP_ALIGN_CENTER, RP_INK_DIM, width - 8}, "%s", name);
}

static void draw_results(rp_pen pen, const rp_summary *s)
{
    static const char *const NAMES[] = {"Early", "On time", "Late", "Jumped", "Missed"};
    const rp_course *course = s->course;
    rp_pen totals = rp_pen_moved(pen, 0, -58);
    int count = course->coins > 0 ? 4 : 3;
    char value[48], name[32];
    snprintf(value, sizeof value, "%s%%", rp_decimal(floor(1000 * s->share + 1e-6) / 10, 1).text);
    snprintf(name, sizeof name,
             course->rules.pass_mark > 0 && course->rules.pass_mark < 1 ? "Hit (pass %.3g%%)" : "Hit",
             100 * course->rules.pass_mark);
    draw_tally(totals, 0, count, name, RP_INK_WHITE, value);
    draw_tally(totals, 1, count, "Best combo", RP_INK_WHITE, rp_decimal((double)s->best_combo, 0).text);
    snprintf(value, sizeof value, "%zu / %zu", s->counts[RP_RESULT_COLLECTED], course->coins);
    if (course->coins > 0)
        draw_tally(totals, 2, count, "Coins", RP_INK_WHITE, value);
    draw_tally(totals, count - 1, count, "Falls", RP_INK_WHITE, rp_decimal((double)s->falls, 0).text);
    draw_rule(pen, -128);
    for (int i = 0; i < (int)RP_COUNT(NAMES); i++)
        draw_tally(rp_pen_moved(pen, 0, -174), i, RP_COUNT(NAMES), NAMES[i],
                   rp_result_ink(RP_RESULT_EARLY + i),
                   rp_decimal((double)s->counts[RP_RESULT_EARLY + i], 0).text);
    draw_histogram(rp_pen_moved(pen, PANEL_WIDTH / 2.0, 90 - PANEL_HEIGHT), s);
}

static void draw_heading(rp_pen pen, const game *g)
{
    const rp_show *show = g->plan.show;
    const rp_course *course = g->plan.course;
    rp_lettering large = {62, RP_ALIGN_LEFT, RP_INK_WHITE, MENU_WIDTH + 20},
                 small = {21, RP_ALIGN_LEFT, RP_INK_DIM, MENU_WIDTH};
    if (g->screen == SCREEN_RESULTS) {
        large.ink = g->result.won ? RP_INK_GOLD : RP_INK_BAD;
        rp_pen_print(pen, 0, 0, large, "%s", rp_summary_verdict(&g->result));
        rp_pen_print(pen, 0, -70, lettering(34, RP_ALIGN_LEFT, RP_INK_WHITE), "%lld points", g->result.score);
        return;
    }
    bool is_paused = g->screen == SCREEN_PAUSE;
    rp_pen_print(pen, 0, 0, large, "%s", is_paused ? "Paused" : show->title.items);
    rp_pen_print(pen, 0, -56, small, "%s", is_paused ? show->title.items : show->artist.items);
    if (course->tempo.count > 0)
        rp_pen_print(pen, 0, is_paused || show->artist.count > 1 ? -88 : -56, small, "%s   %s BPM",
                     rp_clock(course->end_s, 0).text, rp_decimal(course->tempo.items[0].bpm, 1).text);
}

static void draw_menu_screen(game *g, rp_picture *picture)
{
    rp_xy corner = {(picture->size.x - MENU_WIDTH - PANEL_WIDTH - 50) / 2,
                    (picture->size.y - PANEL_HEIGHT) / 2 - 12};
    rp_pen pen = rp_pen_upright(picture, corner, 1), panel = rp_pen_moved(pen, MENU_WIDTH + 50, 0);
    if (g->screen == SCREEN_TITLE)
        rp_mascot_draw(rp_pen_scaled(rp_pen_moved(pen, 62, -30), 1.35, 1.35));
    draw_heading(rp_pen_moved(pen, 0, -128), g);
    g->menu.corner = rp_pen_place(pen, 0, 6 * MENU_ROW_HEIGHT - PANEL_HEIGHT);
    menu_draw(&g->menu, picture);
    rp_ink sheet = rp_ink_faded(RP_INK_NIGHT, 0.82);
    rp_pen_box(panel, (rp_xy){0, 0}, (rp_xy){PANEL_WIDTH, -PANEL_HEIGHT}, 20, sheet, sheet);
    rp_pen_frame(panel, (rp_xy){0, 0}, (rp_xy){PANEL_WIDTH, -PANEL_HEIGHT}, 20, 1.2,
                 rp_ink_faded(RP_INK_WHITE, 0.2));
    if (g->screen == SCREEN_RESULTS)
        draw_results(panel, &g->result);
    else
        draw_help(panel, &g->attempt.scene);

    rp_lettering small = lettering(16, RP_ALIGN_LEFT, RP_INK_DIM);
    rp_pen_print(pen, 0, -PANEL_HEIGHT - 34, small,
                 isnan(g->plan.latency_ms) ? "Not calibrated" : "Latency %.0f ms", g->plan.latency_ms);
    small.align = RP_ALIGN_RIGHT;
    rp_pen_print(panel, PANEL_WIDTH, -PANEL_HEIGHT - 34, small,
                 "Esc: pause    Backspace: restart    F11: full screen    Q: quit");
}

static void draw_calibration(game *g, rp_pen pen)
{
    const rp_calibration *cal = &g->calibration;
    bool is_silent = rp_player_why_silent(g->player), is_done = rp_calibration_is_done(cal);
    rp_lettering large = {36, RP_ALIGN_CENTER, RP_INK_GOLD, 0}, small = {21, RP_ALIGN_CENTER, RP_INK_DIM, 0};
    rp_pen_print(pen, 0, 240, lettering(62, RP_ALIGN_CENTER, RP_INK_WHITE), "Calibrate");
    rp_pen_print(pen, 0, 180, small, "%s",
                 is_silent ? "No sound device: jump with each flash" : "Listen, and jump on each click");
    rp_calibration_draw(cal, rp_pen_moved(pen, 0, -20));
    if (is_silent && !is_done) {
        double since_s = fmod(speaker_keep_clicking(g) + RP_CALIBRATION_PERIOD_S, RP_CALIBRATION_PERIOD_S);
        rp_pen_disc(pen, 0, 122, 22, rp_ink_faded(RP_INK_WHITE, 1 - since_s / 0.15));
    }
    double latency_ms = is_done ? rp_calibration_latency_ms(cal) : NAN;
    if (is_done)
        rp_pen_print(pen, 0, -185, large,
                     isnan(latency_ms) ? "Too uneven to tell" : "Your latency is %.0f ms", latency_ms);
    rp_pen_print(pen, 0, -240, small, "%sEsc: cancel",
                 !is_done            ? ""
                 : isnan(latency_ms) ? "Enter: try again     "
                                     : "Enter: keep it     Backspace: try again     ");
}

void screens_draw(game *g, rp_picture *picture)
{
    rp_xy size = picture->size;
    rp_pen screen = rp_pen_on(picture);
    rp_attempt_draw(&g->attempt, picture, g->screen == SCREEN_RUN);
    if (g->screen == SCREEN_RUN) {
        if (rp_player_why_silent(g->player))
            rp_pen_print(screen, 28, size.y - 24, lettering(16, RP_ALIGN_LEFT, RP_INK_DIM),
                         "No sound device");
        return;
    }
    rp_ink shade = rp_ink_faded(RP_INK_NIGHT, g->screen == SCREEN_TITLE         ? 0.25
                                              : g->screen == SCREEN_CALIBRATION ? 0.9
                                                                                : 0.72);
    rp_pen_box(screen, (rp_xy){-1, -1}, (rp_xy){size.x + 1, size.y + 1}, 0, shade, shade);
    if (g->screen == SCREEN_CALIBRATION)
        draw_calibration(g, rp_pen_upright(picture, (rp_xy){size.x / 2, size.y / 2}, 1));
    else
        draw_menu_screen(g, picture);
}
