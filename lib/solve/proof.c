/* Turns what the search found into inputs that are as near to the music as they can be, and rates them. */
#include "solve/proof.h"

#include "base/memory.h"
#include "base/number.h"
#include "solve/search.h"
#include "solve/strain.h"

#include <math.h>

#define TAP_US 60000          /* how long the action stays down for a block */
#define COLOR_AHEAD_US 250000 /* how long before its press a colour is chosen */

typedef struct press {
    const rp_step *step; /* NULL for a jump or a slide */
    size_t piece;
    rp_us earliest_us, latest_us, time_us;
    rp_us landing_us; /* or when a slide may end */
} press;

typedef struct press_list {
    press *items;
    size_t count, capacity;
} press_list;

static rp_us clamp_us(rp_us time_us, rp_us earliest_us, rp_us latest_us)
{
    return rp_us_min(rp_us_max(time_us, earliest_us), latest_us);
}

static bool time_jumps(press_list *jumps, const rp_search *search, const rp_course *course, rp_error *err)
{
    if (!RP_RESERVE(jumps->items, jumps->capacity, search->flights.count + 1, err))
        return false;
    jumps->count = search->flights.count;
    for (size_t i = jumps->count; i-- > 0;) {
        const rp_flight *flight = &search->flights.items[i];
        press jump = {
            .piece = flight->piece, .earliest_us = flight->earliest_us, .latest_us = flight->latest_us};
        if (flight->leap != RP_NO_PIECE)
            jump.piece = flight->leap;
        else if (i + 1 < jumps->count)
            jump.latest_us = rp_us_min(jump.latest_us,
                                       rp_earliest_takeoff_us(course, jumps->items[i + 1].latest_us + 1) - 1);
        jumps->items[i] = jump;
    }
    rp_us landing_us = -RP_FOREVER_US;
    for (size_t i = 0; i < jumps->count; i++) {
        const rp_flight *flight = &search->flights.items[i];
        press *jump = &jumps->items[i];
        rp_us best_us = flight->leap != RP_NO_PIECE ? course->pieces.items[flight->leap].time_us
                                                    : (jump->earliest_us + jump->latest_us) / 2;
        jump->time_us = clamp_us(best_us, rp_us_max(jump->earliest_us, landing_us), jump->latest_us);
        jump->landing_us = landing_us = rp_flight_landing_us(flight, course, jump->time_us);
    }
    return true;
}

/* The steps that the jumps leave to the action, each with its earliest press. */
static bool list_acts(press_list *acts, const press_list *jumps, const rp_search *search,
                      const rp_course *course, rp_error *err)
{
    rp_hands hands = rp_hands_free_from(-RP_FOREVER_US);
    size_t taken_off = 0;
    for (size_t i = 0; i < search->steps_passed; i++) {
        const rp_step *step = &search->steps.items[i];
        while (taken_off < jumps->count && jumps->items[taken_off].time_us <= step->open_us)
            taken_off++;
        bool jumped =
            step->flies && taken_off > 0 && jumps->items[taken_off - 1].landing_us >= step->close_us;
        if (!step->acts || step->lead != RP_NO_PIECE || jumped)
            continue;
        press act = {
            .step = step, .piece = step->piece, .earliest_us = rp_hands_earliest_us(&hands, course, step)};
        rp_hands_press(&hands, course, step, act.earliest_us);
        if (!RP_APPEND(acts, act, err))
            return false;
    }
    return true;
}

static void time_acts(press_list *acts, const rp_course *course)
{
    const rp_piece *pieces = course->pieces.items;
    rp_us interval_us = rp_us_from_s(course->rules.press_interval_s);
    rp_us change_us = rp_us_from_s(course->rules.color_change_s);
    rp_us next_us = RP_FOREVER_US;
    const press *next_colored = NULL;
    for (size_t i = acts->count; i-- > 0;) {
        press *act = &acts->items[i];
        act->latest_us = rp_us_min(act->step->close_us, next_us - interval_us);
        if (rp_kind_has_color(pieces[act->piece].kind)) {
            if (next_colored && pieces[next_colored->piece].color != pieces[act->piece].color)
                act->latest_us = rp_us_min(act->latest_us, next_colored->latest_us - change_us);
            next_colored = act;
        }
        next_us = act->latest_us;
    }
    rp_hands hands = rp_hands_free_from(-RP_FOREVER_US);
    for (size_t i = 0; i < acts->count; i++) {
        press *act = &acts->items[i];
        rp_us earliest_us = rp_hands_earliest_us(&hands, course, act->step);
        act->time_us = clamp_us(pieces[act->piece].time_us, earliest_us, act->latest_us);
        rp_hands_press(&hands, course, act->step, act->time_us);
    }
}

/* Each is pressed on time, unless the one before is still held then. Nothing else competes for the control.
 */
static bool list_slides(press_list *slides, const rp_search *search, const rp_course *course, rp_us from_us,
                        rp_error *err)
{
    bool is_cut = search->steps_passed < search->steps.count;
    rp_us last_us = is_cut ? search->steps.items[search->steps_passed].open_us : RP_FOREVER_US;
    rp_us held_us = -RP_FOREVER_US;
    for (size_t i = 0; i < course->pieces.count && course->pieces.items[i].open_us < last_us; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        if (!rp_kind_is(piece->kind, RP_JUDGING_DUCK) || !rp_piece_is_met(piece, from_us))
            continue;
        press slide = {NULL, i, piece->open_us, piece->close_us, piece->time_us, -RP_FOREVER_US};
        if (piece->time_us > held_us && !RP_APPEND(slides, slide, err))
            return false;
        held_us = rp_us_max(held_us, piece->until_us);
        press *lead = &slides->items[slides->count - 1];
        lead->landing_us = rp_us_max(lead->landing_us, rp_us_max(held_us, rp_us_from_s(piece->end_s)));
    }
    return true;
}

static bool add_move(rp_replay *replay, rp_us time_us, rp_control control, rp_error *err)
{
    return RP_APPEND(replay, ((rp_move){rp_us_to_s(time_us), control}), err);
}

static bool write_acts(rp_replay *replay, const press_list *acts, const rp_course *course, rp_us from_us,
                       rp_error *err)
{
    rp_color worn = RP_COLOR_RED;
    rp_us free_us = from_us;
    for (size_t i = 0; i < acts->count; i++) {
        const press *act = &acts->items[i];
        const rp_piece *piece = &course->pieces.items[act->piece];
        if (rp_kind_has_color(piece->kind) && piece->color != worn) {
            worn = piece->color;
            if (!add_move(replay, rp_us_max(free_us, act->time_us - COLOR_AHEAD_US), (rp_control)worn, err))
                return false;
        }
        free_us = rp_us_max(act->time_us + 1, act->step->grip_us);
        rp_us release_us = act->time_us + TAP_US;
        if (rp_kind_is(piece->kind, RP_JUDGING_HOLD))
            release_us = rp_us_max(free_us, rp_us_from_s(course->pieces.items[act->step->gripped].end_s));
        if (i + 1 < acts->count)
            release_us = rp_us_min(release_us, acts->items[i + 1].time_us);
        if (!add_move(replay, act->time_us, RP_CONTROL_ACT, err) ||
            !add_move(replay, release_us, RP_CONTROL_RELEASE, err))
            return false;
    }
    return true;
}

static bool goes_down(const rp_move *move)
{
    return move->control == RP_CONTROL_ACT || move->control == RP_CONTROL_SLIDE;
}

/* At one time, what is held goes down last. */
static int compare_moves(const void *left, const void *right)
{
    const rp_move *a = left, *b = right;
    if (a->time_s != b->time_s)
        return rp_compare(a->time_s, b->time_s);
    return goes_down(a) != goes_down(b) ? goes_down(a) - goes_down(b) : (int)a->control - (int)b->control;
}

enum { JUMPS, ACTS, SLIDES, CONTROL_COUNT };

static bool write_solution(rp_replay *replay, const press_list lists[CONTROL_COUNT], const rp_course *course,
                           rp_us from_us, rp_error *err)
{
    rp_replay_name(replay, course);
    replay->has_from = from_us != rp_us_from_s(course->start_s);
    replay->from_s = replay->has_from ? rp_us_to_s(from_us) : 0;
    bool ok = write_acts(replay, &lists[ACTS], course, from_us, err);
    for (size_t i = 0; ok && i < lists[JUMPS].count; i++)
        ok = add_move(replay, lists[JUMPS].items[i].time_us, RP_CONTROL_JUMP, err);
    for (size_t i = 0; ok && i < lists[SLIDES].count; i++) {
        const press *slide = &lists[SLIDES].items[i];
        rp_us next_us = i + 1 < lists[SLIDES].count ? slide[1].time_us : RP_FOREVER_US;
        ok = add_move(replay, slide->time_us, RP_CONTROL_SLIDE, err) &&
             add_move(replay, rp_us_min(slide->landing_us, next_us), RP_CONTROL_STAND, err);
    }
    rp_sort(replay->items, replay->count, sizeof *replay->items, compare_moves);
    return ok;
}

/* Of presses with equal room, the tightest is the one that follows another soonest. */
static void find_tightest(rp_proof *proof, const press_list lists[CONTROL_COUNT])
{
    rp_us least_us = RP_FOREVER_US, least_pause_us = RP_FOREVER_US;
    for (size_t list = 0; list < CONTROL_COUNT; list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            const press *p = &lists[list].items[i];
            rp_us room_us = p->latest_us - p->earliest_us;
            rp_us pause_us = i > 0 ? p->time_us - p[-1].time_us : RP_FOREVER_US;
            if (room_us < least_us || (room_us == least_us && pause_us < least_pause_us)) {
                least_us = room_us;
                least_pause_us = pause_us;
                proof->tightest_piece = p->piece;
                proof->tightest_s = rp_us_to_s(room_us);
            }
        }
    }
}

/* The solution's demand, which counts for more as the windows, and the room in them, shrink. */
static double rate(const rp_proof *proof, const rp_rules *rules)
{
    rp_strain strain = {0};
    for (size_t i = 0; i < proof->solution.count; i++)
        rp_strain_add(&strain, proof->solution.items[i]);
    rp_rules usual = rp_rules_defaults();
    double window_s = fmax(0.01, (3 * (rules->early_s + rules->late_s) + proof->tightest_s) / 4);
    double haste = sqrt((usual.early_s + usual.late_s) / window_s);
    return rp_round(1.4 * haste * rp_strain_demand(&strain), 1);
}

/* A proof in which the coins before the piece `coins_end` must be had. Clear it even on failure. */
static bool prove_with(rp_proof *proof, const rp_course *course, rp_us from_us, size_t coins_end,
                       rp_error *err)
{
    *proof = (rp_proof){.tightest_piece = RP_NO_PIECE, .lost_coin = RP_NO_PIECE};
    rp_search search;
    press_list lists[CONTROL_COUNT] = {0};
    bool ok = rp_search_run(&search, course, from_us, coins_end, false, err) &&
              time_jumps(&lists[JUMPS], &search, course, err) &&
              list_acts(&lists[ACTS], &lists[JUMPS], &search, course, err) &&
              list_slides(&lists[SLIDES], &search, course, from_us, err);
    if (ok) {
        time_acts(&lists[ACTS], course);
        ok = write_solution(&proof->solution, lists, course, from_us, err);
    }
    if (ok) {
        proof->beatable = search.clashes.count == 0;
        if (!proof->beatable)
            proof->clash = search.clashes.items[0];
        proof->presses = lists[JUMPS].count + lists[ACTS].count + lists[SLIDES].count;
        find_tightest(proof, lists);
        proof->rating = rate(proof, &course->rules);
    }
    for (size_t i = 0; i < CONTROL_COUNT; i++)
        free(lists[i].items);
    rp_search_clear(&search);
    return ok;
}

/* Asks for all of them; and failing that, halves its way to the most that can be had from the start. */
static bool take_coins(rp_proof *proof, const rp_course *course, rp_us from_us, rp_error *err)
{
    size_t had_end = 0, lost_end = course->pieces.count + 1;
    bool ok = true;
    for (size_t end = course->pieces.count; ok && end > had_end; end = had_end + (lost_end - had_end) / 2) {
        rp_proof trial;
        ok = prove_with(&trial, course, from_us, end, err);
        *(trial.beatable ? &had_end : &lost_end) = end;
        if (trial.beatable) {
            rp_replay fewer = proof->solution;
            proof->solution = trial.solution;
            trial.solution = fewer;
        }
        rp_proof_clear(&trial);
    }
    proof->all_coins = had_end == course->pieces.count;
    proof->lost_coin = proof->all_coins ? RP_NO_PIECE : had_end;
    return ok;
}

bool rp_prove(rp_proof *proof, const rp_course *course, double from_s, rp_error *err)
{
    rp_us from_us = rp_us_from_s(rp_course_safe_start_s(course, from_s));
    bool ok = prove_with(proof, course, from_us, 0, err);
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        proof->coins += rp_kind_is(piece->kind, RP_JUDGING_COLLECT) && rp_piece_is_met(piece, from_us);
    }
    proof->all_coins = proof->beatable;
    ok = ok && (!proof->beatable || proof->coins == 0 || take_coins(proof, course, from_us, err));
    if (!ok)
        rp_proof_clear(proof);
    return ok;
}

void rp_proof_clear(rp_proof *proof)
{
    free(proof->solution.items);
    *proof = (rp_proof){0};
}
