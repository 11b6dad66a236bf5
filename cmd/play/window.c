#include "play/window.h"

#include "base/memory.h"
#include "cli/report.h"
#include "mix/score.h"
#include "play/game.h"
#include "transport/latency.h"
#include "transport/player.h"

#include <math.h>

#define SPARE_S 0.004 /* a frame is begun this much early, to be sure of its turn on the display */
#define COUNT_IN_CLICKS_S 4

/* A level with no song gets the metronome, to give the player something to keep time by. */
static bool start_metronome(game *g, rp_error *err)
{
    const rp_course *course = g->plan.course;
    if (g->song && !g->plan.listening.metronome)
        return true;
    rp_score clicks = {0};
    bool ok = rp_score_add_metronome(&clicks, g->kit, &course->tempo, course->start_s - COUNT_IN_CLICKS_S,
                                     fmin(course->end_s, RP_AUDIO_MAX_DURATION_S), err);
    rp_player_set_score(g->player, &clicks);
    return ok;
}

static bool open_sound(game *g, rp_error *err)
{
    const rp_level *level = g->plan.course->level;
    char *path;
    bool ok = rp_sound_options_find_song(&g->plan.listening, level, &path, err);
    if (ok && path) {
        g->song = rp_song_open(path, err);
        ok = g->song != NULL;
    }
    free(path);
    g->player = ok ? rp_player_new(g->song, err) : NULL;
    if (!g->player)
        return false;
    if (rp_player_why_silent(g->player))
        rp_cli_remark("%s; playing in silence", rp_player_why_silent(g->player));
    g->kit = rp_sound_options_kit(&g->plan.listening, level, rp_player_rate_hz(g->player), err);
    return g->kit && start_metronome(g, err) &&
           (!isnan(g->plan.latency_ms) || rp_latency_load(&g->plan.latency_ms, err));
}

static bool open_window(game *g, rp_error *err)
{
    char *title = rp_format(err, "%s - rp-play", g->plan.show->title.items);
    g->canvas = title ? canvas_open(title, err) : NULL;
    free(title);
    if (!g->canvas)
        return false;
    if (g->plan.fullscreen)
        canvas_toggle_fullscreen(g->canvas);
    controls_start();
    return true;
}

static bool take_presses(game *g, controls *buttons, double until_wall_s, rp_error *err)
{
    press p;
    while (!g->leaving && controls_next(buttons, until_wall_s, &p))
        if (!screens_press(g, &p, err))
            return false;
    return true;
}

/* The time between frames is spent waiting for presses rather than for the display, so that each is seen at
 * once. The run is never moved on past a press that has not been fetched. */
static bool loop(game *g, rp_error *err)
{
    controls buttons = {0};
    double next_frame_s = 0;
    while (!g->leaving) {
        if (!take_presses(g, &buttons, next_frame_s, err))
            return false;
        double began_s = rp_wall_s(), time_s = rp_player_time_s(g->player);
        if (!take_presses(g, &buttons, 0, err))
            return false;
        /* A press may have moved the music. */
        if (g->entered_wall_s >= began_s)
            time_s = rp_player_time_s(g->player);
        if (!screens_update(g, time_s, err) || (g->song && !rp_song_ok(g->song, err)))
            return false;
        screens_draw(g, canvas_begin(g->canvas));
        canvas_paint(g->canvas);
        double drawing_s = rp_wall_s() - began_s;
        canvas_show(g->canvas);
        next_frame_s = rp_wall_s() + fmax(0.002, canvas_frame_s(g->canvas) - drawing_s - SPARE_S);
    }
    return true;
}

bool window_play(const program *plan, rp_summary *result, bool *played, rp_error *err)
{
    game *g = rp_alloc(1, sizeof *g, err);
    if (!g)
        return false;
    g->plan = *plan;
    bool ok = open_window(g, err) && open_sound(g, err) && speaker_open_attempt(g, err) &&
              screens_start(g, err) && loop(g, err) &&
              (g->has_result || !g->attempt_begun || screens_keep_attempt(g, err));
    *result = g->result;
    *played = g->has_result;
    rp_attempt_close(&g->attempt);
    rp_player_free(g->player);
    rp_kit_free(g->kit);
    rp_song_close(g->song);
    canvas_close(g->canvas);
    free(g);
    return ok;
}
