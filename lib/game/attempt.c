#include "game/attempt.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_IN_S 1.5
#define FALL_GRAVITY 2600

static double now_s(const rp_attempt *a)
{
    return rp_us_to_s(a->run.stance.now_us);
}

/* In a pit, or out of lives: the runner drops out of the picture. */
static bool is_falling(const rp_attempt *a)
{
    return a->run.status == RP_RUN_FALLEN || a->run.out_of_lives;
}

static void sound_head(rp_attempt *a, size_t piece)
{
    if (!a->sounded[piece])
        a->speaker.sound_piece(a->speaker.context, piece, false);
    a->sounded[piece] = true;
}

static void hear_news(void *context, const rp_news *news)
{
    rp_attempt *a = context;
    a->speaker.sound_news(a->speaker.context, news);
    if (rp_news_sounds_piece(news)) {
        sound_head(a, news->piece);
        a->speaker.sound_piece(a->speaker.context, news->piece, true);
    }
    rp_effects_hear(&a->scene.effects, &a->run, news);
}

/* What was struck before a pause, and is not yet over. */
static void sound_again(rp_attempt *a)
{
    for (size_t i = 0; i < a->course->pieces.count; i++) {
        const rp_piece *piece = &a->course->pieces.items[i];
        a->sounded[i] = piece->time_s < now_s(a) && a->sounded[i];
        if (!rp_result_is_hit(a->run.outcomes[i].result) || piece->end_s < now_s(a))
            continue;
        if (piece->time_s >= now_s(a))
            sound_head(a, i);
        a->speaker.sound_piece(a->speaker.context, i, true);
    }
}

/* Sound is prepared some hundredths of a second before it is heard, so a press that is dead on time comes too
 * late to be heard on time. Therefore, while a combo lasts, the next piece is sounded on trust. */
static bool is_expected(const rp_attempt *a, size_t index)
{
    const rp_run *run = &a->run;
    const rp_piece *piece = &a->course->pieces.items[index];
    if (run->outcomes[index].result != RP_RESULT_WAITING || !rp_run_shows(run, index))
        return false;
    bool is_trusted = a->script_is_perfect || run->combo > 0;
    if (rp_kind_is(piece->kind, RP_JUDGING_COLLECT))
        return piece->is_aloft ? run->stance.jumping || (is_trusted && !piece->high)
                               : is_trusted || !run->stance.jumping;
    if (!rp_kind_is_pressed(piece->kind))
        return true;
    /* By touch, one press both changes colour and strikes. */
    return is_trusted && (a->script_is_perfect || a->scene.device == RP_DEVICE_TOUCH ||
                          !rp_kind_has_color(piece->kind) || piece->color == run->stance.color);
}

bool rp_attempt_open(rp_attempt *a, const rp_course *course, const rp_show *show, rp_speaker speaker)
{
    *a = (rp_attempt){.course = course, .speaker = speaker, .rate = 1};
    a->sounded = calloc(course->pieces.count + 1, sizeof *a->sounded);
    return a->sounded && rp_scene_open(&a->scene, show, course, &a->run);
}

void rp_attempt_close(rp_attempt *a)
{
    rp_scene_close(&a->scene);
    free(a->sounded);
    free(a->moves.items);
    memset(a, 0, sizeof *a);
}

double rp_practice_start_s(const rp_course *course, double practice_s)
{
    /* A piece on the very place is in play only if the run starts before its window opens. */
    return fmax(course->start_s, practice_s - course->rules.early_s - 1e-3);
}

static void start_run(rp_attempt *a)
{
    rp_run_start(&a->run, a->course, NULL, rp_replay_from_s(a->script ? a->script : &a->moves, a->course));
    a->run.context = a;
}

void rp_attempt_start(rp_attempt *a, double practice_s)
{
    /* As a replay file keeps it. */
    a->moves.from_s = rp_us_to_s(rp_us_from_s(rp_practice_start_s(a->course, practice_s)));
    a->moves.has_from = rp_practice_start_s(a->course, practice_s) > a->course->start_s;
    a->moves.count = a->next_scripted = 0;
    rp_replay_name(&a->moves, a->course);
    start_run(a);
    a->run.listener = hear_news;
    a->shown_s = now_s(a) - COUNT_IN_S * a->rate;
    a->count_in_s = 0;
    memset(a->sounded, 0, a->course->pieces.count * sizeof *a->sounded);
    rp_scene_rewind(&a->scene);
}

void rp_attempt_play(rp_attempt *a)
{
    a->count_in_s = a->run.status == RP_RUN_RUNNING ? COUNT_IN_S * a->rate : 0;
    a->stands_still = a->shown_s >= now_s(a);
    a->settled_s = now_s(a);
    a->scene.first_visible = 0;
    a->speaker.play_from(a->speaker.context, a->count_in_s > 0 ? now_s(a) - a->count_in_s : a->shown_s);
    sound_again(a);
}

static void make_move(rp_attempt *a, double time_s, rp_control control)
{
    rp_replay *moves = &a->moves;
    if (moves->count == moves->capacity) {
        rp_move *items = realloc(moves->items, (2 * moves->capacity + 256) * sizeof *items);
        a->out_of_memory |= !items;
        if (!items)
            return;
        moves->items = items;
        moves->capacity = 2 * moves->capacity + 256;
    }
    rp_move made = {rp_us_to_s(rp_us_from_s(fmax(time_s, now_s(a)))), control};
    rp_run_move(&a->run, moves->items[moves->count++] = made);
    a->settled_s = now_s(a);
}

/* A press can arrive after the frame that it fell in. The moves so far give the run as it then was. */
static void go_back(rp_attempt *a, double time_s)
{
    start_run(a);
    for (size_t i = 0; i < a->moves.count; i++)
        rp_run_move(&a->run, a->moves.items[i]);
    rp_run_advance(&a->run, time_s);
    a->run.listener = hear_news;
    rp_effects *fx = &a->scene.effects;
    if (fx->hurt_s > time_s) {
        fx->hurt_s = -INFINITY;
        fx->flash.text = fx->verdict.text = NULL;
    }
}

void rp_attempt_press(rp_attempt *a, rp_control control, double time_s)
{
    if (control == RP_CONTROL_ACT || control == RP_CONTROL_RELEASE)
        a->action_is_down = control == RP_CONTROL_ACT;
    if (control == RP_CONTROL_SLIDE || control == RP_CONTROL_STAND)
        a->slide_is_down = control == RP_CONTROL_SLIDE;
    bool is_color = control <= RP_CONTROL_BLACK;
    if (a->script || isnan(time_s) || (a->count_in_s > 0 && time_s < now_s(a) && !is_color))
        return;
    time_s = fmax(time_s, a->settled_s);
    if (rp_us_from_s(time_s) < a->run.stance.now_us)
        go_back(a, time_s);
    rp_run_advance(&a->run, time_s);
    if (a->run.status != RP_RUN_RUNNING)
        return;
    /* Two buttons may take turns at a quick run of blocks; in a hold, the second only helps to hold. */
    if (control == RP_CONTROL_ACT && a->run.stance.acting) {
        if (a->run.stance.now_us < a->run.stance.grip_us)
            return;
        make_move(a, time_s, RP_CONTROL_RELEASE);
    }
    make_move(a, time_s, control);
}

static bool can_retry(const rp_attempt *a)
{
    if (!a->script || a->run.out_of_lives)
        return !a->run.out_of_lives;
    for (size_t i = a->next_scripted; i < a->script->count; i++)
        if (a->script->items[i].control == RP_CONTROL_RETRY)
            return true;
    return false;
}

static bool has_landed_below(const rp_attempt *a)
{
    return is_falling(a) && a->shown_s >= now_s(a) + RP_FALL_S;
}

static void retry(rp_attempt *a)
{
    if (a->script)
        rp_run_follow(&a->run, a->script, &a->next_scripted, a->run.retry_s);
    else
        make_move(a, now_s(a), RP_CONTROL_RETRY);
    a->shown_s = now_s(a) - COUNT_IN_S * a->rate;
    rp_attempt_play(a);
}

static void advance(rp_attempt *a, double time_s)
{
    if (a->script) {
        rp_run_follow(&a->run, a->script, &a->next_scripted, time_s);
        return;
    }
    /* A button may have been let go during a pause or a fall. */
    if (a->run.stance.acting && !a->action_is_down)
        make_move(a, now_s(a), RP_CONTROL_RELEASE);
    if (rp_run_pose(&a->run).sliding && !a->slide_is_down)
        make_move(a, now_s(a), RP_CONTROL_STAND);
    rp_run_advance(&a->run, time_s);
}

void rp_attempt_update(rp_attempt *a, double time_s, double sound_until_s)
{
    if (a->count_in_s > 0)
        a->count_in_s = fmax(0, a->settled_s - time_s);
    if (a->count_in_s == 0 && a->run.status == RP_RUN_RUNNING)
        advance(a, time_s);
    bool runs_on = is_falling(a) || (a->count_in_s > 0 && !a->stands_still);
    a->shown_s = runs_on ? fmin(fmax(time_s, a->shown_s), now_s(a) + RP_FALL_S) : now_s(a);

    size_t end = a->run.status == RP_RUN_RUNNING ? rp_course_first_from(a->course, sound_until_s) : 0;
    for (size_t i = rp_course_first_from(a->course, now_s(a)); i < end; i++)
        if (is_expected(a, i))
            sound_head(a, i);
    if (has_landed_below(a) && can_retry(a))
        retry(a);
}

bool rp_attempt_is_over(const rp_attempt *a)
{
    return is_falling(a) ? has_landed_below(a) && !can_retry(a) : a->run.status == RP_RUN_FINISHED;
}

/* The runner at shown_s: also in the count-in, and falling. */
static rp_pose pose_shown(const rp_attempt *a)
{
    const rp_course *course = a->course;
    rp_pose pose = rp_run_pose(&a->run);
    double ahead_s = a->shown_s - pose.time_s;
    if (ahead_s < 0) {
        pose.x = rp_course_x(course, a->shown_s);
        pose.z = rp_course_path_z(course, a->shown_s);
        pose.airborne = pose.z != rp_course_ground_z(course, a->shown_s);
        pose.color = a->run.stance.next_color;
    } else if (is_falling(a)) {
        pose.x = rp_course_x(course, pose.time_s + 0.1 * (1 - exp(-ahead_s / 0.1)));
        pose.z -= FALL_GRAVITY * ahead_s * ahead_s / 2;
        pose.airborne = true;
    }
    pose.time_s = a->shown_s;
    return pose;
}

void rp_attempt_draw(rp_attempt *a, rp_picture *picture, bool with_status)
{
    const char *who = a->script           ? (a->script_is_perfect ? "Auto " : "Replay ")
                      : a->moves.has_from ? "Practice "
                                          : "";
    char mode[32];
    snprintf(mode, sizeof mode, a->rate == 1 ? "%s" : "%s%.0f%%", who, 100 * a->rate);
    rp_status status = {mode, a->count_in_s / a->rate};
    rp_scene_draw(&a->scene, picture, pose_shown(a), with_status ? &status : NULL);
}
