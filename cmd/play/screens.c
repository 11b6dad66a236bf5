#include "play/game.h"

#include "base/number.h"
#include "document/replay.h"
#include "transport/latency.h"

#include <math.h>
#include <stdio.h>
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

/* Practice far into a long song may be asked for before the decoding has got there. */
static void await_song(const game *g)
{
    while (g->song && rp_song_is_decoding(g->song) && rp_song_decoded_s(g->song) < g->attempt.shown_s + 5)
        usleep(5000);
}

static void play(game *g)
{
    await_song(g);
    show(g, SCREEN_RUN);
    g->attempt_begun = true;
    g->attempt.rate = g->plan.rate;
    rp_player_set_latency(g->player, g->plan.latency_ms);
    g->updated_wall_s = rp_wall_s();
    rp_attempt_play(&g->attempt);
}

static void restart(game *g)
{
    g->attempt.rate = g->plan.rate;
    rp_attempt_start(&g->attempt, g->plan.practice_s);
    play(g);
}

static bool calibrate(game *g, rp_error *err)
{
    if (g->screen != SCREEN_CALIBRATION)
        g->screen_before_calibration = g->screen;
    show(g, SCREEN_CALIBRATION);
    g->calibration = (rp_calibration){0};
    return speaker_start_clicks(g, err);
}

bool screens_start(game *g, rp_error *err)
{
    show(g, SCREEN_TITLE);
    rp_attempt_start(&g->attempt, g->plan.practice_s);
    if (g->plan.calibrate)
        return calibrate(g, err);
    if (g->plan.skip_title)
        restart(g);
    return true;
}

bool screens_keep_attempt(game *g, rp_error *err)
{
    g->result = rp_summary_of(&g->attempt.run);
    g->has_result = true;
    return !g->plan.record_path ||
           rp_replay_save(g->plan.script ? g->plan.script : &g->attempt.moves, g->plan.record_path, err);
}

static void change_bar(game *g, int step)
{
    long bar = bar_at(g, g->plan.practice_s) + step;
    double time_s = rp_tempo_time_s(tempo_of(g), rp_tempo_bar(tempo_of(g), bar).start_beat);
    if (time_s < g->plan.course->end_s)
        g->plan.practice_s = bar <= 1 ? -INFINITY : time_s;
    if (g->screen == SCREEN_TITLE)
        rp_attempt_start(&g->attempt, g->plan.practice_s);
}

static bool choose(game *g, int row, int step, rp_error *err)
{
    switch (row) {
    case ROW_PLAY:
        (g->screen == SCREEN_TITLE ? restart : play)(g);
        return true;
    case ROW_RESTART:
        restart(g);
        return true;
    case ROW_BAR:
        change_bar(g, step);
        return true;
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
        return choose(g, ROW_PLAY, 1, err);
    g->leaving = p->choice == CHOICE_BACK;
    int step = menu_press(&g->menu, g->canvas, p);
    if (step != 0 && !choose(g, g->menu.rows[g->menu.selected].id, step, err))
        return false;
    fill_menu(g);
    return true;
}

static bool press_in_calibration(game *g, const press *p, rp_error *err)
{
    bool done = rp_calibration_is_done(&g->calibration);
    if (!done && (p->move == MOVE_ACT || p->move == MOVE_JUMP)) {
        rp_calibration_tap(&g->calibration, speaker_keep_clicking(g) - p->age_s);
        if (rp_calibration_is_done(&g->calibration))
            rp_player_pause(g->player);
        return true;
    }
    /* Not the jump key, which the player may go on tapping. */
    bool accepted = done && p->choice == CHOICE_ACCEPT && p->move != MOVE_JUMP;
    double latency_ms = accepted ? rp_calibration_latency_ms(&g->calibration) : NAN;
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

static rp_control control_of(move m, rp_color worn)
{
    switch (m) {
    case MOVE_RED:
    case MOVE_BLUE:
    case MOVE_GREEN:
    case MOVE_BLACK:
        return (rp_control)(m - MOVE_RED);
    case MOVE_NEXT_COLOR:
    case MOVE_PREVIOUS_COLOR:
        return (rp_control)((worn + (m == MOVE_NEXT_COLOR ? 1 : RP_COLOR_COUNT - 1)) % RP_COLOR_COUNT);
    case MOVE_JUMP:
        return RP_CONTROL_JUMP;
    case MOVE_ACT:
        return RP_CONTROL_ACT;
    case MOVE_STOP_ACTING:
        return RP_CONTROL_RELEASE;
    case MOVE_SLIDE:
        return RP_CONTROL_SLIDE;
    case MOVE_STAND:
        return RP_CONTROL_STAND;
    case MOVE_NONE:
    case MOVE_PAUSE:
        break;
    }
    return RP_CONTROL_NONE;
}

static void press_in_attempt(game *g, const press *p)
{
    rp_control control = control_of(p->move, g->attempt.run.stance.next_color);
    if (control == RP_CONTROL_NONE)
        return;
    g->attempt.scene.device = p->device;
    rp_attempt_press(&g->attempt, control,
                     g->screen == SCREEN_RUN ? rp_player_time_s(g->player) - p->age_s * g->attempt.rate
                                             : NAN);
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
        return choose(g, ROW_RESTART, 1, err);
    press_in_attempt(g, p);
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
        speaker_keep_clicking(g);
    if (g->screen == SCREEN_RESULTS && g->plan.script && !g->touched &&
        rp_wall_s() - g->entered_wall_s > WATCHED_RESULTS_S)
        g->leaving = true;
    if (g->screen != SCREEN_RUN)
        return true;
    speaker_update_attempt(g, time_s);
    if (g->music_failed || g->attempt.out_of_memory)
        return rp_fail_memory(err);
    if (!rp_attempt_is_over(&g->attempt))
        return true;
    show(g, SCREEN_RESULTS);
    return screens_keep_attempt(g, err);
}
