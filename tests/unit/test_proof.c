#include "base/memory.h"
#include "base/random.h"
#include "courses.h"
#include "harness.h"
#include "runtime/run.h"
#include "solve/proof.h"
#include "solve/thin.h"

#include <string.h>

/* Random levels are shrunk until a beat lasts a few microseconds, the rules' own unit. Trying every input at
 * every microsecond in the game itself is then a complete search, and shares no reasoning with the proof. */

enum { MOST_PIECES = 7, FIRST_US = 3000000, SPREAD_US = 22, RUN_UP_US = 16, SEEN_SLOTS = 1 << 18 };

typedef struct brute {
    uint64_t *seen; /* an open hash set of states */
    size_t seen_count;
    rp_us last_us;
    bool jumps, acts, slides;
    size_t coins_end; /* those before this piece must be had */
} brute;

static uint64_t state_of(const rp_run *run)
{
    const rp_stance *s = &run->stance;
    rp_us interval_us = rp_us_from_s(run->course->rules.press_interval_s);
    const rp_us parts[] = {s->now_us,
                           s->color,
                           s->next_color,
                           rp_us_max(s->recolor_us, s->now_us),
                           rp_us_max(s->pressed_us + interval_us, s->now_us),
                           rp_us_max(s->grip_us, s->now_us - 1),
                           s->jumping ? s->landing_us : 0,
                           s->jumping && run->course->coins ? s->takeoff_us : 0,
                           rp_us_max(s->duck_us, s->now_us - 1)};
    uint64_t hash = 1;
    for (size_t i = 0; i < RP_COUNT(parts); i++)
        hash = rp_hash_integer(hash, (uint64_t)parts[i]);
    for (size_t i = 0; i < run->course->pieces.count; i++)
        hash =
            rp_hash_integer(hash, 2 * (run->outcomes[i].result == RP_RESULT_WAITING) + run->outcomes[i].held);
    return hash | 1;
}

static bool is_new(brute *b, uint64_t state)
{
    size_t slot = (state >> 8) % SEEN_SLOTS;
    while (b->seen[slot] && b->seen[slot] != state)
        slot = (slot + 1) % SEEN_SLOTS;
    if (b->seen[slot])
        return false;
    if (++b->seen_count > SEEN_SLOTS / 2)
        ck_abort_msg("too many states");
    b->seen[slot] = state;
    return true;
}

static bool can_win(brute *b, const rp_run *run)
{
    if (run->counts[RP_RESULT_MISSED] > 0 || !is_new(b, state_of(run)))
        return false;
    for (size_t i = 0; i < b->coins_end; i++) {
        if (run->course->pieces.items[i].kind == RP_KIND_COIN && run->outcomes[i].result == RP_RESULT_PASSED)
            return false;
    }
    if (run->stance.now_us > b->last_us)
        return true;
    /* The last is to wait. A jump in the air is only a jump on landing. */
    static const rp_control controls[] = {RP_CONTROL_ACT,   RP_CONTROL_RED,     RP_CONTROL_BLUE,
                                          RP_CONTROL_JUMP,  RP_CONTROL_RELEASE, RP_CONTROL_SLIDE,
                                          RP_CONTROL_STAND, RP_CONTROL_NONE};
    for (size_t i = 0; i < RP_COUNT(controls); i++) {
        bool is_slide = controls[i] == RP_CONTROL_SLIDE || controls[i] == RP_CONTROL_STAND;
        if (controls[i] == RP_CONTROL_JUMP ? !b->jumps || rp_run_pose(run).airborne
            : is_slide                     ? !b->slides
                                           : controls[i] != RP_CONTROL_NONE && !b->acts)
            continue;
        rp_outcome outcomes[MOST_PIECES];
        rp_run next = *run;
        next.outcomes = memcpy(outcomes, run->outcomes, run->course->pieces.count * sizeof *outcomes);
        rp_us time_us = run->stance.now_us + (controls[i] == RP_CONTROL_NONE);
        rp_run_move(&next, (rp_move){rp_us_to_s(time_us), controls[i]});
        if (can_win(b, &next))
            return true;
    }
    return false;
}

static bool brute_force(const rp_course *course, size_t coins_end)
{
    brute b = {.seen = rp_alloc(SEEN_SLOTS, sizeof *b.seen, &err), .coins_end = coins_end};
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        b.last_us = rp_us_max(b.last_us, rp_us_max(piece->until_us, piece->close_us));
        b.jumps = b.jumps || piece->low || rp_kind_is_leap(piece->kind) || piece->high;
        b.acts = b.acts || rp_kind_takes_action(piece->kind);
        b.slides = b.slides || piece->kind == RP_KIND_SLIDE;
    }
    rp_run run;
    rp_run_start(&run, course, NULL, rp_us_to_s(FIRST_US - RUN_UP_US));
    bool won = can_win(&b, &run);
    free(b.seen);
    return won;
}

static int pick(rp_random *random, int least, int most)
{
    return least + (int)rp_random_below(random, (size_t)(most - least) + 1);
}

static void write_random_level(rp_text *text, rp_random *random)
{
    static const char *const mixes[][5] = {{"block", "low", "hold", "gap", "shot"},
                                           {"low", "low", "gap", "pad", "block"},
                                           {"block", "block", "hold", "hold", "shot"},
                                           {"gap", "gap", "gap", "pad", "low"},
                                           {"low", "low", "low", "low", "hold"},
                                           {"spike", "slide", "spring", "enemy", "gap"},
                                           {"pit", "enemy", "enemy", "enemy", "coin"},
                                           {"coin", "high", "high", "low", "slide"},
                                           {"coin", "high", "spike", "pad", "hold"},
                                           {"slide", "slide", "low", "low", "pad"},
                                           {"strike", "strike", "swipe", "sweep", "spawn"},
                                           {"strike", "swipe", "spawn", "gap", "high"}};
    int early = pick(random, 0, 2), late = pick(random, 0, 2), interval = pick(random, 1, 6);
    int change = pick(random, 0, 5), jump = pick(random, 2, 7), longest = pick(random, 7, 10);
    rp_text_printf(text,
                   "'rules': {'early': %de-6, 'late': %de-6, 'press_interval': %de-6, 'color_change': %de-6, "
                   "'jump_beats': %de-1, 'max_jump_beats': %de-1}, ",
                   early, late, interval, change, jump, longest);
    rp_text_add(text,
                "'types': {'low': {'extends': 'block', 'low': true}, 'pit': {'extends': 'gap'}, "
                "'high': {'extends': 'coin', 'high': true}, 'strike': {'extends': 'block', 'target': 'b'}, "
                "'swipe': {'extends': 'spike', 'by': 'b'}, 'sweep': {'extends': 'slide', 'by': 'b'}, "
                "'spawn': {'extends': 'enemy', 'by': 'b'}}, ");
    rp_text_add(text, "'tempo': [{'beat': 0, 'time': 3, 'bpm': 6e6}");
    if (pick(random, 0, 2) == 0) {
        int bpm = pick(random, 5, 10);
        rp_text_printf(text, ", {'beat': 1, 'bpm': %de6, 'stop': %de-6}", bpm, pick(random, 0, 2));
    }
    rp_text_add(text, "], 'events': [");
    const char *const *mix = mixes[rp_random_below(random, RP_COUNT(mixes))];
    for (int i = pick(random, 2, MOST_PIECES); i > 0; i--) {
        const char *type = mix[pick(random, 0, 4)], *color = pick(random, 0, 1) ? "red" : "blue";
        int time_us = FIRST_US + pick(random, 0, SPREAD_US);
        if (strcmp(type, "strike") == 0)
            time_us -= (time_us - FIRST_US) / 2;
        rp_text_printf(text, "{'type': '%s', 'color': '%s', 'time': %de-6", type, color, time_us);
        if (strcmp(type, "block") != 0 && strcmp(type, "low") != 0)
            rp_text_printf(text, ", 'end': {'time': %de-6}",
                           time_us + pick(random, 1, strcmp(type, "pit") == 0 ? 22 : 11));
        rp_text_add(text, i > 1 ? "}, " : "}]");
    }
}

/* Every limb is lost to the first strike. */
static void make_random_course(test_course *made, rp_text *text, uint64_t seed)
{
    write_random_level(text, &(rp_random){seed});
    test_course_parse(made, text->bytes);
    rp_course_clear(&made->course);
    ASSERT_OK(rp_course_build_fought(&made->course, &made->level, false, (double[MOST_PIECES]){0}, &err));
}

static rp_run replayed(const rp_course *course, const rp_replay *replay)
{
    rp_run run;
    rp_run_start(&run, course, NULL, rp_replay_from_s(replay, course));
    rp_run_replay(&run, replay);
    return run;
}

static bool wins(const rp_course *course, const rp_replay *replay)
{
    rp_run run = replayed(course, replay);
    return rp_run_won(&run);
}

static void check_coins(const rp_course *course, const rp_proof *proof, const char *level)
{
    size_t had_end = proof->all_coins ? course->pieces.count : proof->lost_coin;
    rp_run run = replayed(course, &proof->solution);
    for (size_t i = 0; i < had_end; i++)
        ck_assert_msg(course->pieces.items[i].kind != RP_KIND_COIN ||
                          run.outcomes[i].result == RP_RESULT_COLLECTED,
                      "coin %zu of %s", i, level);
    ck_assert_msg(proof->all_coins || !brute_force(course, proof->lost_coin + 1), "more coins in %s", level);
}

/* RP_TRIALS asks for more. */
START_TEST(proof_agrees_with_brute_force)
{
    const char *asked = getenv("RP_TRIALS");
    long trials = asked ? strtol(asked, NULL, 10) : 3000, beatable = 0, with_lost_coins = 0, with_spares = 0;
    for (long trial = 0; trial < trials; trial++) {
        rp_text text = {0};
        test_course made;
        make_random_course(&made, &text, (uint64_t)trial);
        rp_proof proof;
        ASSERT_OK(rp_prove(&proof, &made.course, made.course.start_s, &err));
        ck_assert_msg(proof.beatable == wins(&made.course, &proof.solution), "replay of %s", text.bytes);
        ck_assert_msg(proof.beatable == brute_force(&made.course, 0), "%d for %s", proof.beatable,
                      text.bytes);
        ck_assert_msg(proof.beatable || proof.clash.other_count > 0 ||
                          proof.clash.reason == RP_CLASH_GAP_TOO_LONG,
                      "no cause in %s", text.bytes);
        if (proof.beatable)
            check_coins(&made.course, &proof, text.bytes);
        beatable += proof.beatable;
        with_lost_coins += proof.lost_coin != RP_NO_PIECE;
        with_spares += made.course.arcs.count < made.course.leaps.count;
        rp_proof_clear(&proof);
        test_course_clear(&made);
        rp_text_clear(&text);
    }
    ck_assert_msg(beatable > trials / 4 && beatable < 3 * trials / 4, "%ld are beatable", beatable);
    ck_assert_msg(with_lost_coins > trials / 50 && with_spares > trials / 100, "%ld and %ld", with_lost_coins,
                  with_spares);
}
END_TEST

START_TEST(thinned_levels_are_won)
{
    for (uint64_t trial = 0; trial < 1000; trial++) {
        rp_text text = {0};
        write_random_level(&text, &(rp_random){trial});
        test_course made;
        test_course_parse(&made, text.bytes);
        rp_course_clear(&made.course);
        rp_thinning thinning = {0};
        rp_proof proof;
        ASSERT_OK(rp_thin(&made.level, &thinning, &err) && rp_course_build(&made.course, &made.level, &err) &&
                  rp_prove(&proof, &made.course, 0, &err));
        ck_assert_msg(thinning.beatable && wins(&made.course, &proof.solution), "%s", text.bytes);
        rp_proof_clear(&proof);
        test_course_clear(&made);
        rp_text_clear(&text);
    }
}
END_TEST

static bool is_block(const rp_event *event, void *context)
{
    (void)context;
    return event->kind == RP_KIND_BLOCK;
}

START_TEST(thinning_shortens_holds_and_spares_the_protected)
{
    test_course made;
    test_course_of(
        &made, "{'id': 'long', 'type': 'hold', 'beat': 4, 'end': {'beat': 12}},"
               "{'type': 'block', 'color': 'blue', 'beat': 6}, {'type': 'shot', 'beat': 8},"
               "{'id': 'rival', 'type': 'hold', 'beat': 16}, {'type': 'block', 'color': 'blue', 'beat': 16}");
    rp_thinning thinning = {.is_protected = is_block};
    ASSERT_OK(rp_thin(&made.level, &thinning, &err));
    ck_assert(thinning.beatable && thinning.removed == 1 && thinning.shortened == 1);
    ck_assert_double_eq(rp_events_find(&made.level.events, "long")->end.beat, 6);
    ck_assert_ptr_null(rp_events_find(&made.level.events, "rival"));
    test_course_clear(&made);
}
END_TEST

START_TEST(clashes_are_named)
{
    static const struct {
        const char *events;
        rp_clash_reason reason;
    } cases[] = {
        {"{'id': 'a', 'type': 'hold', 'beat': 4, 'end': {'beat': 8}}, {'id': 'b', 'type': 'block', 'color': "
         "'blue', 'beat': 6}",
         RP_CLASH_INSIDE_HOLD},
        {"{'id': 'a', 'type': 'hold', 'beat': 4, 'end': {'beat': 8}}, {'id': 'b', 'type': 'shot', 'beat': 6}",
         RP_CLASH_INSIDE_HOLD},
        {"{'id': 'a', 'type': 'block', 'beat': 4}, {'id': 'b', 'type': 'block', 'color': 'blue', 'beat': 4}",
         RP_CLASH_COLOR_CHANGE},
        {"{'id': 'a', 'type': 'gap', 'beat': 4}, {'id': 'b', 'type': 'gap', 'beat': 4.5}", RP_CLASH_LANDING},
        {"{'id': 'a', 'type': 'pad', 'beat': 4}, {'id': 'b', 'type': 'gap', 'beat': 5.5}", RP_CLASH_LANDING},
        {"{'id': 'b', 'type': 'gap', 'beat': 4, 'end': {'beat': 9}}", RP_CLASH_GAP_TOO_LONG},
        {"{'type': 'shot', 'time': 2}, {'type': 'shot', 'time': 2.001}, {'type': 'shot', 'time': 2.002},"
         "{'id': 'a', 'type': 'shot', 'time': 2.003}, {'id': 'b', 'type': 'shot', 'time': 2.004}",
         RP_CLASH_PRESS_RATE},
    };
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        test_course made;
        test_course_of(&made, cases[i].events);
        rp_proof proof;
        ASSERT_OK(rp_prove(&proof, &made.course, 0, &err));
        ck_assert_msg(!proof.beatable && proof.clash.reason == cases[i].reason, "%s", cases[i].events);
        ck_assert_str_eq(made.course.pieces.items[proof.clash.piece].id, "b");
        if (cases[i].reason != RP_CLASH_GAP_TOO_LONG)
            ck_assert_str_eq(made.course.pieces.items[proof.clash.others[0]].id, "a");
        rp_proof_clear(&proof);
        test_course_clear(&made);
    }
}
END_TEST

START_TEST(solution_is_on_time_and_jumps_only_what_it_must)
{
    test_course made;
    test_course_of(
        &made, "{'type': 'block', 'beat': 0}, {'type': 'block', 'beat': 0.25}, {'type': 'gap', 'beat': 1},"
               "{'type': 'gap', 'beat': 2}, {'type': 'block', 'low': true, 'color': 'green', 'beat': 4},"
               "{'type': 'hold', 'beat': 5, 'end': {'beat': 9}}, {'type': 'block', 'beat': 6},"
               "{'type': 'block', 'low': true, 'color': 'blue', 'beat': 7},"
               "{'type': 'block', 'color': 'black', 'beat': 9}, {'type': 'shot', 'beat': 10}");
    rp_proof proof;
    rp_run run;
    ASSERT_OK(rp_prove(&proof, &made.course, made.course.start_s, &err));
    rp_run_start(&run, &made.course, NULL, rp_replay_from_s(&proof.solution, &made.course));
    rp_run_replay(&run, &proof.solution);
    ck_assert(rp_run_won(&run));
    ck_assert_uint_eq(run.counts[RP_RESULT_ON_TIME], 9);
    ck_assert_int_eq(run.outcomes[7].result, RP_RESULT_JUMPED);
    for (size_t i = 0; i < made.course.pieces.count; i++)
        ck_assert_double_eq(run.outcomes[i].error_s, 0);
    ck_assert_uint_eq(proof.presses, 9);
    ck_assert_double_eq_tol(proof.tightest_s, 0.08, 1e-9);
    rp_proof_clear(&proof);

    ASSERT_OK(rp_prove(&proof, &made.course, 2.8, &err));
    ck_assert(proof.solution.has_from && wins(&made.course, &proof.solution));
    rp_proof_clear(&proof);
    test_course_clear(&made);
}
END_TEST

RP_TESTS(proof_agrees_with_brute_force, thinned_levels_are_won,
         thinning_shortens_holds_and_spares_the_protected, clashes_are_named,
         solution_is_on_time_and_jumps_only_what_it_must)
