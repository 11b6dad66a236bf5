#include "play/game.h"

#include "base/number.h"
#include "document/replay.h"
#include "play/font.h"
#include "play/panels.h"
#include "play/scene.h"
#include "play/theme.h"
#include "transport/latency.h"
#include "transport/player.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RATE_STEP 0.05
#define DEAF_S 0.5          /* presses meant for the last beats must not choose from the results' menu */
#define WATCHED_RESULTS_S 6 /* a run that nobody is playing ends the program by itself */

enum { ROW_PLAY, ROW_RESTART, ROW_BAR, ROW_RATE, ROW_CALIBRATE, ROW_QUIT };

static const rp_tempo_map *tempo_of(const game *g)
{
    return &g->plan.course->tempo;
}

static long bar_at(const game *g, double time_s)
{
    if (isinf(time_s))
        return 1;
    long bar = rp_tempo_bar_at(tempo_of(g), rp_tempo_beat(tempo_of(g), time_s + 1e-4)).number;
    return bar < 1 ? 1 : bar;
}

static menu_row *add_row(menu *m, int id, const char *label)
{
    m->rows[m->count] = (menu_row){.id = id, .label = label};
    return &m->rows[m->count++];
}

static void fill_menu(game *g)
{
    menu *m = &g->menu;
    m->count = 0;
    if (g->screen != SCREEN_RESULTS)
        add_row(m, ROW_PLAY, g->screen == SCREEN_TITLE ? "Play" : "Resume");
    if (g->screen != SCREEN_TITLE)
        add_row(m, ROW_RESTART, g->screen == SCREEN_PAUSE ? "Restart" : "Play again");
    if (!g->plan.script && tempo_of(g)->count > 0)
        snprintf(add_row(m, ROW_BAR, "Start at bar")->value, sizeof m->rows->value, "%ld",
                 bar_at(g, g->plan.practice_s));
    snprintf(add_row(m, ROW_RATE, "Rate")->value, sizeof m->rows->value, "%.0f%%", 100 * g->plan.rate);
    add_row(m, ROW_CALIBRATE, "Calibrate");
    add_row(m, ROW_QUIT, "Quit");
}

static void show(game *g, screen next)
{
    if (next != SCREEN_RUN && next != SCREEN_CALIBRATION)
        rp_player_pause(g->player);
    g->screen = next;
    g->entered_wall_s = rp_wall_s();
    g->menu.selected = 0;
    fill_menu(g);
}

static bool set_up_attempt(game *g, rp_error *err)
{
    const program *plan = &g->plan;
    stage on = {plan->course, g->player,   g->kit, plan->script, plan->script_is_perfect,
                plan->rate,   plan->battle};
    attempt_clear(&g->attempt);
    return attempt_start(&g->attempt, on, program_start_s(plan), err);
}

/* Practice far into a long song may be asked for before the decoding has got there. */
static void await_song(const game *g)
{
    while (g->song && rp_song_is_decoding(g->song) && rp_song_decoded_s(g->song) < g->attempt.shown_s + 5)
        usleep(5000);
}

static bool play(game *g, rp_error *err)
{
    await_song(g);
    show(g, SCREEN_RUN);
    g->attempt_begun = true;
    g->attempt.on.rate = g->plan.rate;
    rp_player_set_latency(g->player, g->plan.latency_ms);
    return attempt_play(&g->attempt, err);
}

static bool restart(game *g, rp_error *err)
{
    return set_up_attempt(g, err) && play(g, err);
}

static bool calibrate(game *g, rp_error *err)
{
    if (g->screen != SCREEN_CALIBRATION)
        g->screen_before_calibration = g->screen;
    show(g, SCREEN_CALIBRATION);
    return calibration_start(&g->calibration, g->player, rp_kit_sound(g->kit, RP_SOUND_BAR), err);
}

bool screens_start(game *g, rp_error *err)
{
    show(g, SCREEN_TITLE);
    if (!set_up_attempt(g, err))
        return false;
    if (g->plan.calibrate)
        return calibrate(g, err);
    return !g->plan.skip_title || play(g, err);
}

bool screens_keep_attempt(game *g, rp_error *err)
{
    g->result = summary_of(&g->attempt.run);
    g->has_result = true;
    return !g->plan.record_path ||
           rp_replay_save(g->plan.script ? g->plan.script : &g->attempt.moves, g->plan.record_path, err);
}

static bool change_bar(game *g, int step, rp_error *err)
{
    long bar = bar_at(g, g->plan.practice_s) + step;
    double time_s = rp_tempo_time_s(tempo_of(g), rp_tempo_bar(tempo_of(g), bar).start_beat);
    if (time_s < g->plan.course->end_s)
        g->plan.practice_s = bar <= 1 ? -INFINITY : time_s;
    return g->screen != SCREEN_TITLE || set_up_attempt(g, err);
}

static bool choose(game *g, int row, int step, rp_error *err)
{
    switch (row) {
    case ROW_PLAY:
        return play(g, err);
    case ROW_RESTART:
        return restart(g, err);
    case ROW_BAR:
        return change_bar(g, step, err);
    case ROW_RATE:
        g->plan.rate =
            rp_clamp(rp_round(g->plan.rate + step * RATE_STEP, 2), RP_PLAYER_MIN_RATE, RP_PLAYER_MAX_RATE);
        return true;
    case ROW_CALIBRATE:
        return calibrate(g, err);
    default:
        g->leaving = true;
        return true;
    }
}

static bool press_in_menu(game *g, const press *p, rp_error *err)
{
    if (g->screen == SCREEN_RESULTS && rp_wall_s() - g->entered_wall_s < DEAF_S)
        return true;
    if (p->choice == CHOICE_BACK && g->screen == SCREEN_PAUSE)
        return play(g, err);
    g->leaving = p->choice == CHOICE_BACK;
    int step = menu_press(&g->menu, g->canvas, p);
    if (step != 0 && !choose(g, g->menu.rows[g->menu.selected].id, step, err))
        return false;
    fill_menu(g);
    return true;
}

static bool press_in_calibration(game *g, const press *p, rp_error *err)
{
    bool done = calibration_is_done(&g->calibration);
    if (!done && (p->move == MOVE_ACT || p->move == MOVE_JUMP)) {
        calibration_tap(&g->calibration, p->age_s);
        return true;
    }
    /* Not the jump key, which the player may go on tapping. */
    bool accepted = done && p->choice == CHOICE_ACCEPT && p->move != MOVE_JUMP;
    double latency_ms = accepted ? calibration_latency_ms(&g->calibration) : NAN;
    if (p->choice == CHOICE_RESTART || (accepted && isnan(latency_ms)))
        return calibrate(g, err);
    if (!accepted && p->choice != CHOICE_BACK)
        return true;
    g->leaving = g->plan.calibrate_only;
    show(g, g->screen_before_calibration);
    if (accepted)
        g->plan.latency_ms = latency_ms;
    return !accepted || rp_latency_save(latency_ms, err);
}

bool screens_press(game *g, const press *p, rp_error *err)
{
    g->touched |= g->screen == SCREEN_RESULTS && p->choice != CHOICE_NONE;
    if (p->choice == CHOICE_LEAVE) {
        g->leaving = true;
        return true;
    }
    if (p->choice == CHOICE_FULLSCREEN)
        canvas_toggle_fullscreen(g->canvas);
    if (g->screen == SCREEN_CALIBRATION)
        return press_in_calibration(g, p, err);
    if (p->choice == CHOICE_RESTART)
        return restart(g, err);
    if (!attempt_press(&g->attempt, p, err))
        return false;
    if (g->screen != SCREEN_RUN)
        return press_in_menu(g, p, err);
    /* Losing the focus or a gamepad has no choice to it, and need not stop a run that is only watched. */
    if (p->move == MOVE_PAUSE && (p->choice != CHOICE_NONE || !g->plan.script))
        show(g, SCREEN_PAUSE);
    return true;
}

bool screens_update(game *g, double time_s, rp_error *err)
{
    if (g->screen == SCREEN_CALIBRATION)
        calibration_update(&g->calibration);
    if (g->screen == SCREEN_RESULTS && g->plan.script && !g->touched &&
        rp_wall_s() - g->entered_wall_s > WATCHED_RESULTS_S)
        g->leaving = true;
    if (g->screen != SCREEN_RUN)
        return true;
    if (!attempt_update(&g->attempt, time_s, err))
        return false;
    if (!attempt_is_over(&g->attempt))
        return true;
    show(g, SCREEN_RESULTS);
    return screens_keep_attempt(g, err);
}

static void draw_heading(const game *g, point at)
{
    const char *heading = g->screen == SCREEN_TITLE   ? g->plan.title
                          : g->screen == SCREEN_PAUSE ? "Paused"
                          : g->result.won             ? "Cleared"
                                                      : "Not cleared";
    ink color = g->screen != SCREEN_RESULTS ? theme_white : g->result.won ? theme_gold : theme_bad;
    font_print(g->canvas, at,
               (lettering){rp_clamp(1120 / (double)(strlen(heading) + 1), 18, 52), ALIGN_LEFT, color},
               "%.60s", heading);

    lettering small = {13, ALIGN_LEFT, theme_dim};
    point below = {at.x, at.y + 56};
    if (g->screen != SCREEN_TITLE)
        font_print(g->canvas, below, small, "%s", g->plan.title);
    else if (tempo_of(g)->count > 0)
        font_print(g->canvas, below, small, "%s   %s BPM", rp_clock(g->plan.course->end_s, 0).text,
                   rp_decimal(tempo_of(g)->items[0].bpm, 1).text);
}

static void draw_menu_screen(game *g)
{
    point size = canvas_size(g->canvas);
    point corner = {(size.x - CANVAS_WIDTH) / 2 + 85, (size.y - CANVAS_HEIGHT) / 2 + 220};
    point panel = {corner.x + MENU_WIDTH + 50, corner.y + 3};
    draw_heading(g, (point){corner.x, corner.y - 115});
    g->menu.corner = corner;
    menu_draw(&g->menu, g->canvas);
    if (g->screen == SCREEN_RESULTS)
        panel_draw_results(g->canvas, panel, &g->result, &g->plan.course->rules);
    else
        panel_draw_help(g->canvas, panel);

    point note = {corner.x, corner.y + PANEL_HEIGHT + 40};
    lettering small = {11, ALIGN_LEFT, theme_dim};
    if (isnan(g->plan.latency_ms))
        font_print(g->canvas, note, small, "Not calibrated");
    else
        font_print(g->canvas, note, small, "Latency %.0f ms", g->plan.latency_ms);
    small.align = ALIGN_RIGHT;
    font_print(g->canvas, (point){panel.x + PANEL_WIDTH, note.y}, small,
               "Backspace: restart   F11: full screen   Q: quit");
}

void screens_draw(game *g)
{
    scene_draw_world(g->canvas, &g->attempt);
    if (g->screen == SCREEN_RUN) {
        scene_draw_status(g->canvas, &g->attempt);
        return;
    }
    double shade = g->screen == SCREEN_TITLE ? 0.45 : g->screen == SCREEN_CALIBRATION ? 0.92 : 0.75;
    canvas_box(g->canvas, (point){0, 0}, canvas_size(g->canvas), ink_faded(theme_night, shade));
    if (g->screen == SCREEN_CALIBRATION)
        calibration_draw(&g->calibration, g->canvas);
    else
        draw_menu_screen(g);
}
