/* speaker.c - gives the player's device the sounds of a run, and the clicks of a calibration. */
#include "base/number.h"
#include "mix/takes.h"
#include "play/game.h"

/* Sounds are handed over three frames ahead, within these bounds. */
#define LEAST_LOOK_AHEAD_S 0.08
#define MOST_LOOK_AHEAD_S 0.3
#define FIRST_CLICK_S (-1e6) /* the clicks sound in the silence long before the song */

static bool start_player(rp_player *player, double time_s, double rate, rp_error *err)
{
    rp_player_pause(player);
    return rp_player_set_rate(player, rate, err) && rp_player_seek(player, time_s, err) &&
           rp_player_play(player, err);
}

static void play_from(void *context, double time_s)
{
    game *g = context;
    rp_error want_of_memory;
    g->music_failed |= !start_player(g->player, time_s, g->attempt.rate, &want_of_memory);
}

static void sound_piece(void *context, size_t piece, bool is_tail)
{
    game *g = context;
    const rp_course *course = g->plan.course;
    rp_strike sound = (is_tail ? rp_score_tail : rp_score_head)(g->kit, course, &course->pieces.items[piece]);
    if (sound.clip)
        rp_player_strike(g->player, sound);
}

static void sound_news(void *context, const rp_news *news)
{
    game *g = context;
    const rp_clip *clip = rp_news_sound(g->kit, news);
    if (clip)
        rp_player_sound(g->player, clip);
    if (news->kind == RP_NEWS_HOLD_DROPPED)
        rp_player_release(g->player);
}

bool speaker_open_attempt(game *g, rp_error *err)
{
    const program *plan = &g->plan;
    if (!rp_attempt_open(&g->attempt, plan->course, plan->show,
                         (rp_speaker){g, play_from, sound_piece, sound_news}))
        return rp_fail_memory(err);
    g->attempt.script = plan->script;
    g->attempt.script_is_perfect = plan->script_is_perfect;
    g->attempt.scene.is_calm = plan->is_calm;
    return true;
}

void speaker_update_attempt(game *g, double time_s)
{
    double wall_s = rp_wall_s();
    double ahead_s = rp_clamp(3 * (wall_s - g->updated_wall_s), LEAST_LOOK_AHEAD_S, MOST_LOOK_AHEAD_S);
    g->updated_wall_s = wall_s;
    rp_attempt_update(&g->attempt, time_s, rp_player_sent_s(g->player) + ahead_s * g->attempt.rate);
}

bool speaker_start_clicks(game *g, rp_error *err)
{
    g->clicks = 0;
    rp_player_set_latency(g->player, 0);
    return start_player(g->player, FIRST_CLICK_S - RP_CALIBRATION_PERIOD_S, 1, err);
}

double speaker_keep_clicking(game *g)
{
    const rp_clip *click = rp_kit_sound(g->kit, RP_SOUND_BAR);
    double elapsed_s = rp_player_time_s(g->player) - FIRST_CLICK_S;
    while (click && (g->clicks - 2) * RP_CALIBRATION_PERIOD_S < elapsed_s)
        rp_player_strike(g->player,
                         (rp_strike){FIRST_CLICK_S + g->clicks++ * RP_CALIBRATION_PERIOD_S, 0, click});
    return elapsed_s;
}
