#include "play/attempt.h"

#include "base/memory.h"
#include "base/number.h"
#include "document/replay.h"
#include "mix/takes.h"
#include "transport/player.h"

#include <math.h>

#define COUNT_IN_S 1.5
#define FALL_GRAVITY 2600
/* Sounds are handed over three frames ahead, within these bounds. */
#define LEAST_LOOK_AHEAD_S 0.08
#define MOST_LOOK_AHEAD_S 0.3

static double now_s(const attempt *a)
{
    return rp_run_pose(&a->run).time_s;
}

static void hear_news(void *context, const rp_news *news)
{
    attempt *a = context;
    hit_sounds_add_news(&a->sounds, news);
    effects_add_news(&a->fx, a->on.course, news);
    if (news->kind == RP_NEWS_FELL) {
        rp_player_pause(a->on.player);
        a->fell_wall_s = rp_wall_s();
    }
}

bool attempt_start(attempt *a, stage on, double from_s, rp_error *err)
{
    *a = (attempt){.on = on, .sounds = {on.player, on.kit, &a->run, on.script_is_perfect, NULL}};
    a->moves = (rp_replay){.has_from = from_s > on.course->start_s, .from_s = from_s};
    rp_run_start(&a->run, on.course, NULL, rp_replay_from_s(on.script ? on.script : &a->moves, on.course));
    a->run.listener = hear_news;
    a->run.context = a;
    a->shown_s = now_s(a) - COUNT_IN_S * on.rate;
    return hit_sounds_start(&a->sounds, err);
}

void attempt_clear(attempt *a)
{
    hit_sounds_clear(&a->sounds);
    rp_replay_clear(&a->moves);
}

bool attempt_play(attempt *a, rp_error *err)
{
    if (a->run.status == RP_RUN_FALLEN)
        return true;
    rp_player *player = a->on.player;
    a->count_in_s = COUNT_IN_S * a->on.rate;
    a->stands_still = a->shown_s >= now_s(a);
    a->first_visible = 0;
    a->updated_wall_s = rp_wall_s();
    rp_player_pause(player);
    if (!rp_player_set_rate(player, a->on.rate, err) ||
        !rp_player_seek(player, now_s(a) - a->count_in_s, err) || !rp_player_play(player, err))
        return false;
    hit_sounds_resume(&a->sounds);
    return true;
}

static bool make_move(attempt *a, double time_s, rp_control control, rp_error *err)
{
    rp_move made = {rp_us_to_s(rp_us_from_s(fmax(time_s, now_s(a)))), control};
    rp_run_move(&a->run, made);
    return RP_APPEND(&a->moves, made, err);
}

bool attempt_press(attempt *a, const press *p, rp_error *err)
{
    if (p->move == MOVE_ACT || p->move == MOVE_STOP_ACTING)
        a->action_is_down = p->move == MOVE_ACT;
    if (a->on.script || a->run.status != RP_RUN_RUNNING || !rp_player_is_playing(a->on.player))
        return true;

    double time_s = rp_player_time_s(a->on.player) - p->age_s * a->on.rate;
    int color = (int)a->run.stance.next_color;
    if (p->move >= MOVE_RED && p->move <= MOVE_BLACK)
        return make_move(a, time_s, (rp_control)(p->move - MOVE_RED), err);
    if (p->move == MOVE_NEXT_COLOR || p->move == MOVE_PREVIOUS_COLOR)
        return make_move(
            a, time_s, (color + (p->move == MOVE_NEXT_COLOR ? 1 : RP_COLOR_COUNT - 1)) % RP_COLOR_COUNT, err);
    if (a->count_in_s > 0 && time_s < now_s(a))
        return true;
    if (p->move == MOVE_JUMP)
        return make_move(a, time_s, RP_CONTROL_JUMP, err);
    if (p->move == MOVE_STOP_ACTING)
        return make_move(a, time_s, RP_CONTROL_RELEASE, err);
    if (p->move != MOVE_ACT)
        return true;
    /* Two buttons may take turns at a quick run of blocks; in a hold, the second only helps to hold. */
    if (a->run.stance.acting && rp_us_from_s(time_s) < a->run.stance.grip_us)
        return true;
    return (!a->run.stance.acting || make_move(a, time_s, RP_CONTROL_RELEASE, err)) &&
           make_move(a, time_s, RP_CONTROL_ACT, err);
}

static bool can_retry(const attempt *a)
{
    if (!a->on.script)
        return true;
    for (size_t i = a->next_scripted; i < a->on.script->count; i++)
        if (a->on.script->items[i].control == RP_CONTROL_RETRY)
            return true;
    return false;
}

static double falling_s(const attempt *a)
{
    return a->run.status == RP_RUN_FALLEN && a->fell_wall_s > 0 ? rp_wall_s() - a->fell_wall_s : 0;
}

static bool update_fall(attempt *a, rp_error *err)
{
    a->shown_s = now_s(a) + fmin(falling_s(a), RP_FALL_S);
    if (falling_s(a) < RP_FALL_S || !can_retry(a))
        return true;
    if (a->on.script)
        rp_run_follow(&a->run, a->on.script, &a->next_scripted, a->run.retry_s);
    else if (!make_move(a, now_s(a), RP_CONTROL_RETRY, err))
        return false;
    a->fx = (effects){0};
    a->fell_wall_s = 0;
    a->shown_s = now_s(a) - COUNT_IN_S * a->on.rate;
    return attempt_play(a, err);
}

static bool advance(attempt *a, double time_s, rp_error *err)
{
    if (a->on.script) {
        rp_run_follow(&a->run, a->on.script, &a->next_scripted, time_s);
        return true;
    }
    /* The action may have been let go during a pause or a fall. */
    if (a->run.stance.acting && !a->action_is_down && !make_move(a, now_s(a), RP_CONTROL_RELEASE, err))
        return false;
    rp_run_advance(&a->run, time_s);
    return true;
}

bool attempt_update(attempt *a, double time_s, rp_error *err)
{
    if (a->run.status == RP_RUN_FALLEN)
        return update_fall(a, err);
    if (a->count_in_s > 0)
        a->count_in_s = fmax(0, now_s(a) - time_s);
    if (a->count_in_s == 0 && !advance(a, time_s, err))
        return false;
    a->shown_s = a->count_in_s > 0 && !a->stands_still ? time_s : now_s(a);

    double wall_s = rp_wall_s();
    double ahead_s = rp_clamp(3 * (wall_s - a->updated_wall_s), LEAST_LOOK_AHEAD_S, MOST_LOOK_AHEAD_S);
    if (a->run.status == RP_RUN_RUNNING)
        hit_sounds_look_ahead(&a->sounds, time_s, ahead_s * a->on.rate);
    a->updated_wall_s = wall_s;
    if (a->run.stance.acting && a->run.stance.now_us < a->run.stance.grip_us)
        effects_add_holding(&a->fx, a->on.course, rp_run_pose(&a->run));
    return true;
}

bool attempt_is_over(const attempt *a)
{
    return a->run.status == RP_RUN_FINISHED || (falling_s(a) >= RP_FALL_S && !can_retry(a));
}

rp_pose attempt_pose(const attempt *a)
{
    const rp_course *course = a->on.course;
    rp_pose pose = rp_run_pose(&a->run);
    double ahead_s = a->shown_s - pose.time_s;
    if (ahead_s < 0) {
        pose.x = rp_course_x(course, a->shown_s);
        pose.z = rp_course_path_z(course, a->shown_s);
        pose.airborne = pose.z != rp_course_ground_z(course, a->shown_s);
        pose.color = a->run.stance.next_color;
    } else if (a->run.status == RP_RUN_FALLEN) {
        pose.x = rp_course_x(course, pose.time_s + 0.1 * (1 - exp(-ahead_s / 0.1)));
        pose.z -= FALL_GRAVITY * ahead_s * ahead_s / 2;
        pose.airborne = true;
    }
    pose.time_s = a->shown_s;
    return pose;
}
