#include "runtime/private.h"

#include <math.h>
#include <string.h>

#define LEAST_RUN_UP_US 250000 /* from where a retry starts to the window of the gap */

static rp_us next_milestone_us(const rp_run *run)
{
    const rp_course *course = run->course;
    return run->next_milestone < course->milestones.count
               ? course->milestones.items[run->next_milestone].time_us
               : RP_FOREVER_US;
}

/* Puts the runner on its feet at that time, with its hands free. */
static void stand_at(rp_run *run, double time_s)
{
    rp_stance *stance = &run->stance;
    rp_color color = stance->next_color;
    memset(stance, 0, sizeof *stance);
    stance->now_us = rp_us_from_s(time_s);
    stance->color = stance->next_color = color;
    stance->recolor_us = stance->pressed_us = stance->grip_us = stance->jump_wish_us = -RP_FOREVER_US;
    stance->duck_us = stance->hurt_us = -RP_FOREVER_US;
    stance->leap = RP_NO_PIECE;
    run->status = RP_RUN_RUNNING;
    run->stretch = rp_course_stretch_at(run->course, stance->now_us);
    run->next_target = run->next_slide =
        rp_course_first_from(run->course, time_s - run->course->rules.late_s);
    while (run->next_milestone > 0 &&
           run->course->milestones.items[run->next_milestone - 1].time_us >= stance->now_us)
        run->next_milestone--;
    while (next_milestone_us(run) < stance->now_us)
        run->next_milestone++;
}

void rp_run_start(rp_run *run, const rp_course *course, rp_outcome *outcomes, double from_s)
{
    memset(run, 0, sizeof *run);
    run->course = course;
    run->from_s = rp_course_safe_start_s(course, from_s);
    run->outcomes = outcomes ? outcomes : course->outcomes;
    memset(run->outcomes, 0, course->pieces.count * sizeof *run->outcomes);
    run->counts[RP_RESULT_WAITING] = course->pieces.count;
    run->lives_left = (size_t)course->rules.lives;
    stand_at(run, run->from_s);
    for (size_t i = 0; i < course->pieces.count; i++) {
        if (course->pieces.items[i].open_us < run->stance.now_us)
            rp_judge_mark(run, i, RP_RESULT_PASSED);
    }
}

double rp_replay_from_s(const rp_replay *replay, const rp_course *course)
{
    return replay->has_from ? replay->from_s : course->start_s;
}

void rp_replay_name(rp_replay *replay, const rp_course *course)
{
    memset(replay->level, 0, sizeof replay->level);
    for (size_t i = 0; course->fingerprint && course->fingerprint[i] && i + 1 < sizeof replay->level; i++)
        replay->level[i] = course->fingerprint[i];
}

/* The piece under the runner, if it has that footing and was not called off; or RP_NO_PIECE. */
static size_t standing_on(const rp_run *run, rp_footing footing)
{
    const rp_stretch *stretch = rp_run_underfoot(run);
    return stretch->footing == footing && !rp_run_is_spared(run, stretch->piece) ? stretch->piece
                                                                                 : RP_NO_PIECE;
}

static void jump_low_blocks(rp_run *run)
{
    const rp_course *course = run->course;
    const rp_stance *stance = &run->stance;
    for (size_t i = rp_course_first_from(course, rp_us_to_s(stance->takeoff_us)); i < course->pieces.count;
         i++) {
        const rp_piece *piece = &course->pieces.items[i];
        if (piece->time_us > stance->landing_us)
            break;
        bool cleared =
            piece->low && piece->open_us >= stance->takeoff_us && piece->close_us <= stance->landing_us;
        if (cleared && rp_run_awaits(run, i))
            rp_judge_without_press(run, i, RP_RESULT_JUMPED);
    }
}

static void take_off(rp_run *run, rp_us press_us)
{
    rp_stance *stance = &run->stance;
    size_t leap = stance->leap = standing_on(run, RP_FOOTING_BRINK);
    stance->jumping = true;
    stance->takeoff_us = stance->now_us;
    stance->landing_us = leap == RP_NO_PIECE ? rp_course_landing_us(run->course, stance->now_us)
                                             : run->course->pieces.items[leap].landing_us;
    stance->jump_wish_us = -RP_FOREVER_US;
    rp_judge_tell(run, RP_NEWS_TOOK_OFF, leap);
    rp_judge_headroom(run);
    if (leap != RP_NO_PIECE && rp_run_awaits(run, leap))
        rp_judge_press(run, leap, press_us);
    jump_low_blocks(run);
}

/* A press on the checkpoint itself is played again too, so the run resumes when its window opens. */
static double resumption_s(const rp_course *course, const rp_piece *checkpoint)
{
    for (size_t i = rp_course_first_from(course, checkpoint->time_s); i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        if (rp_kind_is_pressed(piece->kind))
            return rp_us_to_s(rp_us_min(checkpoint->time_us, piece->open_us));
    }
    return checkpoint->time_s;
}

static void choose_retry(rp_run *run, size_t gap)
{
    const rp_course *course = run->course;
    const rp_piece *pieces = course->pieces.items;
    rp_us latest_us = pieces[gap].open_us - LEAST_RUN_UP_US;
    double retry_s = rp_tempo_after_s(&course->tempo, pieces[gap].time_s, -course->rules.retry_beats);
    retry_s = fmin(retry_s, rp_us_to_s(latest_us));
    size_t passed = rp_count_begun(course, &course->checkpoints, latest_us);
    run->retry_piece = passed > 0 ? course->checkpoints.items[passed - 1] : RP_NO_PIECE;
    if (passed > 0)
        retry_s = resumption_s(course, &pieces[run->retry_piece]);
    run->retry_s = fmax(rp_course_safe_start_s(course, retry_s), run->from_s);
}

static void fall(rp_run *run, size_t gap)
{
    run->status = RP_RUN_FALLEN;
    run->falls++;
    choose_retry(run, gap);
    rp_judge_release(run);
    rp_judge_stand(run);
    rp_judge_without_press(run, gap, RP_RESULT_MISSED);
    rp_judge_tell(run, RP_NEWS_FELL, gap);
}

static void retry(rp_run *run)
{
    stand_at(run, run->retry_s);
    for (size_t i = run->next_target; i < run->touched; i++) {
        if (run->course->pieces.items[i].open_us >= run->stance.now_us)
            rp_judge_mark(run, i, RP_RESULT_WAITING);
    }
    rp_judge_tell(run, RP_NEWS_RETRIED, run->retry_piece);
}

static void set_clock(rp_run *run, rp_us time_us)
{
    run->stance.now_us = time_us;
    if (time_us >= run->stance.recolor_us)
        run->stance.color = run->stance.next_color;
}

static rp_us next_happening_us(const rp_run *run)
{
    rp_us next_us =
        rp_us_min(rp_course_stretch_end_us(run->course, run->stretch), rp_us_from_s(run->course->end_s));
    next_us = rp_us_min(next_us, next_milestone_us(run));
    return run->stance.jumping ? rp_us_min(next_us, run->stance.landing_us) : next_us;
}

static void move_feet(rp_run *run)
{
    rp_stance *stance = &run->stance;
    bool was_airborne = rp_run_is_airborne(run);
    if (rp_course_stretch_end_us(run->course, run->stretch) <= stance->now_us)
        run->stretch++;
    if (stance->jumping && stance->landing_us <= stance->now_us)
        stance->jumping = false;
    if (rp_run_is_airborne(run)) {
        rp_judge_headroom(run);
        return;
    }
    size_t pit = standing_on(run, RP_FOOTING_PIT), spikes = standing_on(run, RP_FOOTING_SPIKES);
    if (spikes != RP_NO_PIECE && run->outcomes[spikes].result != RP_RESULT_MISSED)
        rp_judge_without_press(run, spikes, RP_RESULT_MISSED);
    if (pit != RP_NO_PIECE) {
        fall(run, pit);
    } else if (was_airborne) {
        rp_judge_tell(run, RP_NEWS_LANDED, RP_NO_PIECE);
        if (stance->now_us - stance->jump_wish_us <= rp_us_from_s(run->course->rules.early_s))
            take_off(run, stance->jump_wish_us);
    }
}

static void finish_if_over(rp_run *run)
{
    bool is_at_end = run->status == RP_RUN_RUNNING && run->stance.now_us >= rp_us_from_s(run->course->end_s);
    if (is_at_end || (run->out_of_lives && run->status != RP_RUN_FINISHED)) {
        run->status = RP_RUN_FINISHED;
        rp_judge_tell(run, RP_NEWS_FINISHED, RP_NO_PIECE);
    }
}

static void pass_happening(rp_run *run, rp_us time_us)
{
    set_clock(run, time_us);
    while (next_milestone_us(run) <= time_us)
        rp_judge_milestone(run, &run->course->milestones.items[run->next_milestone++]);
    move_feet(run);
    finish_if_over(run);
}

void rp_run_advance(rp_run *run, double time_s)
{
    rp_us until_us = rp_us_max(rp_us_from_s(time_s), run->stance.now_us);
    while (run->status == RP_RUN_RUNNING) {
        rp_us next_us = next_happening_us(run);
        if (next_us > until_us) {
            set_clock(run, until_us);
            break;
        }
        pass_happening(run, next_us);
    }
}

void rp_run_move(rp_run *run, rp_move move)
{
    rp_run_advance(run, move.time_s);
    bool is_running = run->status == RP_RUN_RUNNING;
    switch (move.control) {
    case RP_CONTROL_RED:
    case RP_CONTROL_BLUE:
    case RP_CONTROL_GREEN:
    case RP_CONTROL_BLACK:
        if (run->status != RP_RUN_FINISHED)
            rp_judge_choose_color(run, (rp_color)move.control);
        break;
    case RP_CONTROL_JUMP:
        if (is_running && rp_run_is_airborne(run))
            run->stance.jump_wish_us = run->stance.now_us;
        else if (is_running)
            take_off(run, run->stance.now_us);
        break;
    case RP_CONTROL_ACT:
        if (is_running)
            rp_judge_act(run);
        break;
    case RP_CONTROL_RELEASE:
        if (is_running)
            rp_judge_release(run);
        break;
    case RP_CONTROL_SLIDE:
        if (is_running)
            rp_judge_slide(run);
        break;
    case RP_CONTROL_STAND:
        if (is_running)
            rp_judge_stand(run);
        break;
    case RP_CONTROL_RETRY:
        if (run->status == RP_RUN_FALLEN)
            retry(run);
        break;
    case RP_CONTROL_NONE:
        break;
    }
    finish_if_over(run);
}

void rp_run_follow(rp_run *run, const rp_replay *replay, size_t *next, double time_s)
{
    rp_run_status status = run->status;
    while (*next < replay->count && (status == RP_RUN_FALLEN || replay->items[*next].time_s <= time_s)) {
        rp_run_advance(run, replay->items[*next].time_s);
        if (run->status == status)
            rp_run_move(run, replay->items[(*next)++]);
        if (run->status != status)
            return;
    }
    rp_run_advance(run, time_s);
}

void rp_run_replay(rp_run *run, const rp_replay *replay)
{
    for (size_t i = 0; i < replay->count; i++)
        rp_run_move(run, replay->items[i]);
    rp_run_advance(run, run->course->end_s);
}

double rp_run_share(const rp_run *run)
{
    const size_t *counts = run->counts;
    size_t cleared = counts[RP_RESULT_EARLY] + counts[RP_RESULT_ON_TIME] + counts[RP_RESULT_LATE] +
                     counts[RP_RESULT_JUMPED];
    return counts[RP_RESULT_MISSED] > 0 ? (double)cleared / (double)(cleared + counts[RP_RESULT_MISSED]) : 1;
}

bool rp_run_won(const rp_run *run)
{
    return run->status == RP_RUN_FINISHED && !run->out_of_lives &&
           rp_run_share(run) >= run->course->rules.pass_mark;
}

rp_pose rp_run_pose(const rp_run *run)
{
    const rp_stance *stance = &run->stance;
    rp_pose pose;
    pose.time_s = rp_us_to_s(stance->now_us);
    pose.x = rp_course_x(run->course, pose.time_s);
    pose.z = rp_run_z(run);
    pose.color = stance->color;
    pose.solid = stance->acting;
    pose.airborne = rp_run_is_airborne(run);
    pose.sliding = stance->sliding && !pose.airborne;
    return pose;
}
