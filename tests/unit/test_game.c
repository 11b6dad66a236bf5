#include "courses.h"
#include "harness.h"

#include "base/random.h"
#include "engines/show.h"
#include "game/attempt.h"
#include "game/calibration.h"
#include "game/summary.h"

#include <math.h>
#include <stdio.h>

#define EVERY_KIND                                                                                           \
    "{'type': 'block', 'beat': 2, 'color': 'blue'}, {'type': 'gap', 'beat': 3, 'height': 80},"               \
    "{'type': 'coin', 'beat': 3.5}, {'type': 'spike', 'beat': 5}, {'type': 'slide', 'beat': 7},"             \
    "{'type': 'checkpoint', 'beat': 8.5}, {'type': 'spring', 'beat': 10}, {'type': 'enemy', 'beat': 13},"    \
    "{'type': 'hold', 'beat': 15}, {'type': 'shot', 'beat': 17}, {'type': 'pad', 'beat': 19},"               \
    "{'type': 'boss', 'beat': 19}, {'type': 'prop', 'beat': 20, 'label': 'a\\nb'}, {'type': 'cue', 'beat': " \
    "21}"

typedef struct stage {
    test_course made;
    rp_show show;
    rp_attempt attempt;
    double music_s; /* where the music was last told to start */
    int heads;      /* how many pieces have sounded */
} stage;

static rp_picture picture;

static void play_from(void *context, double time_s)
{
    ((stage *)context)->music_s = time_s;
}

static void sound_piece(void *context, size_t piece, bool is_tail)
{
    (void)piece;
    ((stage *)context)->heads += !is_tail;
}

static void sound_news(void *context, const rp_news *news)
{
    (void)context;
    (void)news;
}

/* Its course is made already. */
static rp_attempt *begin(stage *s)
{
    bool lacks_debris;
    ASSERT_OK(rp_show_build(&s->show, &s->made.course, &lacks_debris, &err));
    ck_assert(rp_attempt_open(&s->attempt, &s->made.course, &s->show,
                              (rp_speaker){s, play_from, sound_piece, sound_news}));
    rp_attempt_start(&s->attempt, -INFINITY);
    rp_attempt_play(&s->attempt);
    return &s->attempt;
}

static void end(stage *s)
{
    rp_attempt_close(&s->attempt);
    rp_show_clear(&s->show);
    test_course_clear(&s->made);
}

static void draw(rp_attempt *a)
{
    rp_picture_begin(&picture, 640, 360);
    rp_attempt_draw(a, &picture, true);
}

static bool says(const char *words)
{
    for (size_t i = 0; i < picture.shape_count; i++)
        if (picture.shapes[i].form == RP_FORM_TEXT &&
            strcmp(picture.text + picture.shapes[i].text, words) == 0)
            return true;
    return false;
}

START_TEST(a_jump_that_arrives_after_the_fall_is_judged_by_its_own_time)
{
    stage s = {0};
    test_course_of(&s.made, "{'type': 'gap', 'beat': 4}");
    rp_attempt *a = begin(&s);
    rp_attempt_update(a, 2.2, 2.2);
    ck_assert_int_eq(a->run.status, RP_RUN_FALLEN);
    rp_attempt_press(a, RP_CONTROL_JUMP, 2.01);
    rp_attempt_update(a, 9, 9);
    ck_assert(rp_attempt_is_over(a) && rp_run_won(&a->run) && a->run.falls == 0 && s.heads == 1);
    ck_assert_double_eq_tol(a->run.outcomes[0].error_s, 0.01, 1e-9);
    end(&s);
}
END_TEST

START_TEST(a_slide_lasts_over_a_pause_only_if_it_is_taken_up_again)
{
    for (int again = 0; again < 2; again++) {
        stage s = {0};
        test_course_of(&s.made, "{'type': 'slide', 'beat': 4}");
        rp_attempt *a = begin(&s);
        rp_attempt_press(a, RP_CONTROL_SLIDE, 2);
        rp_attempt_update(a, 2.2, 2.2);
        rp_attempt_press(a, RP_CONTROL_STAND, NAN);
        rp_attempt_play(a);
        ck_assert_double_eq_tol(s.music_s, 0.7, 1e-9);
        if (again)
            rp_attempt_press(a, RP_CONTROL_SLIDE, 1);
        rp_attempt_update(a, 9, 9);
        ck_assert_int_eq(rp_run_won(&a->run), again);
        end(&s);
    }
}
END_TEST

START_TEST(a_run_with_late_presses_pauses_and_falls_replays_alike)
{
    static const rp_control CONTROLS[] = {RP_CONTROL_RED,     RP_CONTROL_BLUE, RP_CONTROL_ACT,
                                          RP_CONTROL_RELEASE, RP_CONTROL_JUMP, RP_CONTROL_SLIDE,
                                          RP_CONTROL_STAND};
    size_t falls = 0, presses = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        rp_random random = {seed};
        stage s = {0};
        test_course_parse(&s.made, "'rules': {'lives': 12, 'early': 0.2}, 'events': [" EVERY_KIND "],"
                                   "'tempo': [{'beat': 0, 'time': 0, 'bpm': 120}]");
        rp_attempt *a = begin(&s);
        while (!rp_attempt_is_over(a)) {
            double time_s = s.music_s += rp_random_between(&random, 0, 0.1);
            rp_attempt_press(a, CONTROLS[rp_random_below(&random, RP_COUNT(CONTROLS))],
                             time_s - rp_random_between(&random, 0, 0.15));
            rp_attempt_update(a, time_s, time_s + 0.1);
            if (rp_random_below(&random, 100) == 0)
                rp_attempt_play(a);
        }
        rp_summary played = rp_summary_of(&a->run);
        rp_run run;
        rp_run_start(&run, &s.made.course, NULL, rp_replay_from_s(&a->moves, &s.made.course));
        rp_run_replay(&run, &a->moves);
        rp_summary replayed = rp_summary_of(&run);
        ck_assert(played.score == replayed.score && played.falls == replayed.falls &&
                  played.lives_left == replayed.lives_left && played.mean_error_ms == replayed.mean_error_ms);
        ck_assert_mem_eq(played.counts, replayed.counts, sizeof played.counts);
        falls += played.falls;
        presses += played.presses;
        end(&s);
    }
    ck_assert(falls > 40 && presses > 40);
}
END_TEST

START_TEST(every_kind_but_a_cue_is_seen_and_every_move_is_explained)
{
    size_t bare = 0;
    for (rp_kind kind = RP_KIND_UNKNOWN + 1; kind-- > 0;) {
        char events[128];
        snprintf(events, sizeof events, "{'type': '%s', 'time': 1}, {'type': 'cue', 'time': 30}",
                 rp_kinds[kind].name);
        stage s = {0};
        test_course_of(&s.made, events);
        rp_attempt *a = begin(&s);
        rp_attempt_update(a, 0.5, 0.5);
        draw(a);
        if (kind == RP_KIND_UNKNOWN)
            bare = picture.shape_count;
        else
            ck_assert_msg((picture.shape_count != bare) == (kind != RP_KIND_CUE), "%s", rp_kinds[kind].name);
        ck_assert(!rp_kind_is_pressed(kind) ||
                  (rp_legend_of(kind, RP_DEVICE_TOUCH).advice &&
                   says(rp_button_name(RP_DEVICE_KEYBOARD, rp_kinds[kind].control))));
        end(&s);
    }
}
END_TEST

START_TEST(coins_and_the_pass_mark_are_shown)
{
    stage s = {0};
    test_course_parse(&s.made,
                      "'rules': {'pass_mark': 0.75, 'lives': 9}, 'events': [{'type': 'coin', 'time': 1},"
                      "{'type': 'block', 'time': 1}, {'type': 'coin', 'time': 5}]");
    rp_attempt *a = begin(&s);
    rp_attempt_update(a, 1.3, 1.3);
    draw(a);
    ck_assert(says("1 / 2") && says("pass 75%") && says("0%") && says("8") && says("Missed"));
    end(&s);
}
END_TEST

/* With the sanitizers, this is the test of the drawing's bounds. */
START_TEST(extreme_levels_are_drawn_in_few_shapes_at_any_size)
{
    static const char *const EXTREMES[] = {"0.2}], 'runner': {'speed': 0.01}",
                                           "90000}], 'runner': {'speed': 900000}",
                                           "120}], 'rules': {'jump_height': 1000000}"};
    static const rp_xy SIZES[] = {{1, 1}, {9000, 20}, {20, 9000}};
    for (size_t i = 0; i < RP_COUNT(EXTREMES); i++) {
        char members[1024];
        snprintf(members, sizeof members,
                 "'events': [" EVERY_KIND "], 'tempo': [{'beat': 0, 'time': 0, 'bpm': %s", EXTREMES[i]);
        stage s = {0};
        test_course_parse(&s.made, members);
        rp_attempt *a = begin(&s);
        for (size_t piece = 0; piece < 3 * s.made.course.pieces.count; piece++) {
            rp_attempt_start(a, s.made.course.pieces.items[piece / 3].time_s);
            rp_attempt_update(a, a->run.from_s + 0.15, 0);
            rp_picture_begin(&picture, SIZES[piece % 3].x, SIZES[piece % 3].y);
            rp_attempt_draw(a, &picture, true);
            ck_assert_uint_lt(picture.shape_count, RP_COUNT(picture.shapes));
        }
        end(&s);
    }
}
END_TEST

START_TEST(reduced_motion_keeps_the_backdrop_still)
{
    for (int is_calm = 0; is_calm < 2; is_calm++) {
        stage s = {0};
        test_course_of(&s.made, "{'type': 'cue', 'time': 12}");
        rp_attempt *a = begin(&s);
        a->scene.is_calm = is_calm;
        float before[300][2];
        for (int i = 0; i < 2; i++) {
            memcpy(before, picture.points, sizeof before);
            rp_attempt_update(a, 3 + 0.3 * i, 0);
            draw(a);
        }
        int moved = 0;
        for (size_t i = 0; i < RP_COUNT(before); i++)
            moved += before[i][0] != picture.points[i][0] || before[i][1] != picture.points[i][1];
        ck_assert_int_eq(moved == 0, is_calm);
        end(&s);
    }
}
END_TEST

START_TEST(calibration_takes_the_median_and_distrusts_uneven_taps)
{
    rp_calibration even = {0}, uneven = {0};
    for (int i = 0; !rp_calibration_is_done(&even); i++) {
        rp_calibration_tap(&even, i * RP_CALIBRATION_PERIOD_S + (i == 9 ? 0.3 : -0.04));
        rp_calibration_tap(&uneven, i * 0.45);
    }
    ck_assert_double_eq(rp_calibration_latency_ms(&even), -40);
    ck_assert(isnan(rp_calibration_latency_ms(&uneven)));
}
END_TEST

RP_TESTS(a_jump_that_arrives_after_the_fall_is_judged_by_its_own_time,
         a_slide_lasts_over_a_pause_only_if_it_is_taken_up_again,
         a_run_with_late_presses_pauses_and_falls_replays_alike,
         every_kind_but_a_cue_is_seen_and_every_move_is_explained, coins_and_the_pass_mark_are_shown,
         extreme_levels_are_drawn_in_few_shapes_at_any_size, reduced_motion_keeps_the_backdrop_still,
         calibration_takes_the_median_and_distrusts_uneven_taps)
