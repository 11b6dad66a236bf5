/* judge.c - what becomes of pieces in a run: results, points, lives, the action with its colours, and the
 * slide. */
#include "runtime/private.h"

#define COMBO_PER_MULTIPLE 10
#define MAX_MULTIPLE 4
#define HOLD_KEPT_POINTS 100
#define COIN_POINTS 10
#define HIGH_COIN_POINTS 50

const char *const rp_result_names[] = {"waiting", "early",  "on time",   "late", "jumped",
                                       "missed",  "passed", "collected", NULL};
static const int points_of[RP_RESULT_COUNT] = {0, 50, 100, 50, 25, 0, 0, 0};

static rp_outcome outcome_of(rp_result result)
{
    rp_outcome outcome = {result, false, false, 0, 0};
    return outcome;
}

void rp_judge_tell(rp_run *run, rp_news_kind kind, size_t piece)
{
    rp_news news = {kind, rp_us_to_s(run->stance.now_us), piece,
                    piece == RP_NO_PIECE ? outcome_of(RP_RESULT_WAITING) : run->outcomes[piece]};
    if (run->listener)
        run->listener(run->context, &news);
}

static void set_outcome(rp_run *run, size_t piece, rp_outcome outcome)
{
    rp_outcome *old = &run->outcomes[piece];
    run->counts[old->result]--;
    run->counts[outcome.result]++;
    run->score += outcome.points - old->points;
    *old = outcome;
    if (piece >= run->touched)
        run->touched = piece + 1;
}

void rp_judge_mark(rp_run *run, size_t piece, rp_result result)
{
    set_outcome(run, piece, outcome_of(result));
}

static int multiple(const rp_run *run)
{
    size_t earned = 1 + run->combo / COMBO_PER_MULTIPLE;
    return earned < MAX_MULTIPLE ? (int)earned : MAX_MULTIPLE;
}

static bool is_hold(const rp_run *run, size_t piece)
{
    return rp_kind_is(run->course->pieces.items[piece].kind, RP_JUDGING_HOLD);
}

static void lose_life(rp_run *run)
{
    if (run->lives_left > 0 && run->stance.hurt_us != run->stance.now_us)
        run->out_of_lives = --run->lives_left == 0;
    run->stance.hurt_us = run->stance.now_us;
}

static void award(rp_run *run, size_t piece, rp_outcome outcome, rp_news_kind news)
{
    outcome.points = points_of[outcome.result] * multiple(run);
    outcome.held =
        rp_kind_is_held(run->course->pieces.items[piece].kind) && outcome.result != RP_RESULT_MISSED;
    set_outcome(run, piece, outcome);
    if (outcome.result == RP_RESULT_MISSED)
        lose_life(run);
    run->combo = outcome.result == RP_RESULT_MISSED ? 0 : run->combo + 1;
    if (run->combo > run->best_combo)
        run->best_combo = run->combo;
    rp_judge_tell(run, news, piece);
}

void rp_judge_press(rp_run *run, size_t piece, rp_us press_us)
{
    rp_us error_us = press_us - run->course->pieces.items[piece].time_us;
    rp_us on_time_us = rp_us_from_s(run->course->rules.on_time_s);
    rp_outcome outcome = outcome_of(error_us < -on_time_us  ? RP_RESULT_EARLY
                                    : error_us > on_time_us ? RP_RESULT_LATE
                                                            : RP_RESULT_ON_TIME);
    outcome.pressed = true;
    outcome.error_s = rp_us_to_s(error_us);
    award(run, piece, outcome, RP_NEWS_JUDGED);
}

void rp_judge_without_press(rp_run *run, size_t piece, rp_result result)
{
    award(run, piece, outcome_of(result), RP_NEWS_JUDGED);
}

/* What is held or thrown is at its until_us. */
static void complete(rp_run *run, size_t piece)
{
    rp_outcome outcome = run->outcomes[piece];
    if (outcome.pressed && rp_kind_is(run->course->pieces.items[piece].kind, RP_JUDGING_THROW))
        rp_judge_tell(run, RP_NEWS_SHOT_HIT, piece);
    if (!outcome.held)
        return;
    outcome.held = false;
    outcome.points += HOLD_KEPT_POINTS * multiple(run);
    set_outcome(run, piece, outcome);
    rp_judge_tell(run, RP_NEWS_HOLD_KEPT, piece);
}

/* What follows from striking a piece: the runner keeps its colour until it is through. */
static void follow_through(rp_run *run, size_t index)
{
    rp_stance *stance = &run->stance;
    const rp_piece *piece = &run->course->pieces.items[index];
    if (rp_kind_has_color(piece->kind)) {
        rp_us through_us = rp_us_max(stance->now_us, piece->until_us);
        rp_us recolor_us = through_us + rp_us_from_s(run->course->rules.color_change_s);
        stance->recolor_us = rp_us_max(stance->recolor_us, recolor_us);
    }
    if (is_hold(run, index))
        stance->grip_us = rp_us_max(stance->grip_us, piece->until_us);
    if (piece->until_us <= stance->now_us)
        complete(run, index);
}

/* The runner is at a piece, which a hold of its colour, or a slide, that is still held takes in. */
static void meet(rp_run *run, size_t index)
{
    rp_stance *stance = &run->stance;
    const rp_piece *piece = &run->course->pieces.items[index];
    if (!rp_run_awaits(run, index))
        return;
    if (rp_kind_has_color(piece->kind) && piece->color == stance->color &&
        piece->time_us <= stance->grip_us) {
        rp_judge_without_press(run, index, RP_RESULT_ON_TIME);
        follow_through(run, index);
    } else if (rp_kind_is(piece->kind, RP_JUDGING_DUCK) && piece->time_us <= stance->duck_us) {
        rp_judge_without_press(run, index, RP_RESULT_ON_TIME);
        stance->duck_us = rp_us_max(stance->duck_us, piece->until_us);
    }
}

/* A coin on the ground is lost only to a jump off the path. */
static void collect(rp_run *run, size_t index)
{
    const rp_stance *stance = &run->stance;
    const rp_piece *coin = &run->course->pieces.items[index];
    bool is_spanned =
        stance->jumping && stance->takeoff_us <= coin->open_us && stance->landing_us >= coin->close_us;
    if (coin->is_aloft ? !is_spanned : is_spanned && stance->leap == RP_NO_PIECE) {
        rp_judge_mark(run, index, RP_RESULT_PASSED);
        return;
    }
    rp_outcome outcome = outcome_of(RP_RESULT_COLLECTED);
    outcome.points = (coin->high ? HIGH_COIN_POINTS : COIN_POINTS) * multiple(run);
    set_outcome(run, index, outcome);
    rp_judge_tell(run, RP_NEWS_COLLECTED, index);
}

/* The strikes that count are all judged by the time of the announcement. */
static bool is_called_off(const rp_run *run, const rp_piece *attack)
{
    size_t strike = attack->first_stop;
    while (strike != RP_NO_PIECE && run->outcomes[strike].result == RP_RESULT_MISSED)
        strike = rp_next_stop(run->course, attack, strike + 1);
    return strike != RP_NO_PIECE;
}

bool rp_run_shows(const rp_run *run, size_t index)
{
    const rp_piece *piece = &run->course->pieces.items[index];
    return !piece->by || (run->stance.now_us >= piece->announce_us && !is_called_off(run, piece));
}

static void pass_attack(rp_run *run, const rp_milestone *milestone)
{
    bool comes = !is_called_off(run, &run->course->pieces.items[milestone->piece]);
    if (comes && milestone->phase == RP_PHASE_ANNOUNCE)
        rp_judge_tell(run, RP_NEWS_ANNOUNCED, milestone->piece);
    if (!comes && milestone->phase == RP_PHASE_OPEN)
        rp_judge_mark(run, milestone->piece, RP_RESULT_PASSED);
}

void rp_judge_milestone(rp_run *run, const rp_milestone *milestone)
{
    size_t piece = milestone->piece;
    if (milestone->phase >= RP_PHASE_ANNOUNCE) {
        pass_attack(run, milestone);
        return;
    }
    bool is_left = milestone->phase == RP_PHASE_UNTIL && rp_run_awaits(run, piece);
    switch (rp_kinds[run->course->pieces.items[piece].kind].judging) {
    case RP_JUDGING_STRIKE:
    case RP_JUDGING_HOLD:
    case RP_JUDGING_THROW:
    case RP_JUDGING_DUCK:
        if (milestone->phase == RP_PHASE_MEET)
            meet(run, piece);
        else if (milestone->phase == RP_PHASE_UNTIL)
            complete(run, piece);
        else if (rp_run_awaits(run, piece))
            rp_judge_without_press(run, piece, RP_RESULT_MISSED);
        break;
    case RP_JUDGING_LEAP:
    case RP_JUDGING_SPRING:
    case RP_JUDGING_HURDLE:
        if (is_left)
            rp_judge_without_press(run, piece, RP_RESULT_JUMPED);
        break;
    case RP_JUDGING_BOUNCE:
        if (is_left)
            rp_judge_without_press(run, piece, rp_run_is_airborne(run) ? RP_RESULT_JUMPED : RP_RESULT_MISSED);
        break;
    case RP_JUDGING_COLLECT:
        if (rp_run_awaits(run, piece))
            collect(run, piece);
        break;
    case RP_JUDGING_LAUNCH:
    case RP_JUDGING_ARRIVAL:
        rp_judge_mark(run, piece, RP_RESULT_PASSED);
        rp_judge_tell(run, RP_NEWS_REACHED, piece);
        break;
    case RP_JUDGING_NONE:
        rp_judge_mark(run, piece, RP_RESULT_PASSED);
        break;
    }
}

/* Whether there is a piece at that index whose window, if it is one to press, has opened. */
static bool is_in_reach(const rp_run *run, size_t index)
{
    const rp_course *course = run->course;
    return index < course->pieces.count &&
           course->pieces.items[index].time_us <= run->stance.now_us + rp_us_from_s(course->rules.early_s);
}

/* Pieces are met in order, so a press is for the first of its control's that waits, if its window is open.
 * None before *next does. */
static size_t find_target(rp_run *run, rp_control control, size_t *next)
{
    const rp_course *course = run->course;
    size_t first =
        rp_course_first_from(course, rp_us_to_s(run->stance.now_us - rp_us_from_s(course->rules.late_s)));
    for (*next = *next > first ? *next : first; is_in_reach(run, *next); ++*next) {
        if (rp_kinds[course->pieces.items[*next].kind].control == control && rp_run_awaits(run, *next))
            return *next;
    }
    return RP_NO_PIECE;
}

/* A hold or slide that is caught late also takes what it has covered so far. */
static void catch_up(rp_run *run, size_t caught)
{
    const rp_piece *pieces = run->course->pieces.items;
    for (size_t i = caught + 1; i < run->course->pieces.count && pieces[i].time_us <= run->stance.now_us;
         i++) {
        if (rp_kinds[pieces[i].kind].control == rp_kinds[pieces[caught].kind].control)
            meet(run, i);
    }
}

static bool is_gripping(const rp_stance *stance)
{
    return stance->now_us < stance->grip_us;
}

void rp_judge_act(rp_run *run)
{
    rp_stance *stance = &run->stance;
    if (is_gripping(stance) ||
        stance->now_us - stance->pressed_us < rp_us_from_s(run->course->rules.press_interval_s))
        return;
    stance->acting = true;
    stance->pressed_us = stance->now_us;
    stance->grip_us = -RP_FOREVER_US;

    size_t target = find_target(run, RP_CONTROL_ACT, &run->next_target);
    if (target == RP_NO_PIECE)
        return;
    const rp_piece *piece = &run->course->pieces.items[target];
    if (rp_kind_has_color(piece->kind) && piece->color != stance->color) {
        rp_judge_tell(run, RP_NEWS_WRONG_COLOR, target);
        return;
    }
    rp_judge_press(run, target, stance->now_us);
    follow_through(run, target);
    if (is_hold(run, target)) {
        stance->grip_from = target;
        catch_up(run, target);
    }
}

static void drop_holds(rp_run *run)
{
    rp_stance *stance = &run->stance;
    bool was_gripping = is_gripping(stance);
    stance->grip_us = -RP_FOREVER_US;
    if (!was_gripping)
        return;
    stance->recolor_us = stance->now_us + rp_us_from_s(run->course->rules.color_change_s);
    for (size_t i = stance->grip_from; is_in_reach(run, i); i++) {
        if (run->outcomes[i].held && is_hold(run, i))
            award(run, i, outcome_of(RP_RESULT_MISSED), RP_NEWS_HOLD_DROPPED);
    }
}

void rp_judge_release(rp_run *run)
{
    run->stance.acting = false;
    drop_holds(run);
}

void rp_judge_choose_color(rp_run *run, rp_color color)
{
    rp_stance *stance = &run->stance;
    if (color != stance->color)
        drop_holds(run);
    stance->next_color = color;
    if (stance->now_us >= stance->recolor_us)
        stance->color = color;
}

void rp_judge_slide(rp_run *run)
{
    rp_stance *stance = &run->stance;
    stance->sliding = true;
    size_t target = find_target(run, RP_CONTROL_SLIDE, &run->next_slide);
    if (target == RP_NO_PIECE)
        return;
    if (stance->now_us >= stance->duck_us)
        stance->duck_from = target;
    stance->duck_us = rp_us_max(stance->duck_us, run->course->pieces.items[target].until_us);
    rp_judge_press(run, target, stance->now_us);
    catch_up(run, target);
}

/* Those that are held, and whose near edges lie before that time. */
static void drop_slides(rp_run *run, rp_us before_us)
{
    for (size_t i = run->stance.duck_from; run->stance.now_us < run->stance.duck_us && is_in_reach(run, i);
         i++) {
        if (run->outcomes[i].held && !is_hold(run, i) && run->course->pieces.items[i].close_us < before_us)
            award(run, i, outcome_of(RP_RESULT_MISSED), RP_NEWS_HOLD_DROPPED);
    }
}

void rp_judge_stand(rp_run *run)
{
    drop_slides(run, RP_FOREVER_US);
    run->stance.sliding = false;
    run->stance.duck_us = -RP_FOREVER_US;
}

void rp_judge_headroom(rp_run *run)
{
    drop_slides(run, run->stance.now_us);
}
