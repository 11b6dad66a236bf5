#include "base/memory.h"
#include "base/random.h"
#include "courses.h"
#include "document/replay.h"
#include "harness.h"
#include "level/course.h"
#include "runtime/run.h"

#include <string.h>

#define ACT RP_CONTROL_ACT
#define JUMP RP_CONTROL_JUMP
#define RELEASE RP_CONTROL_RELEASE
#define RETRY RP_CONTROL_RETRY

static test_course made;
static rp_run run;

typedef struct news_log {
    rp_news *items;
    size_t count, capacity;
} news_log;
static news_log news;

static void log_news(void *log, const rp_news *item)
{
    ASSERT_OK(RP_APPEND((news_log *)log, *item, &err));
}

static void start(rp_run *started, rp_outcome *outcomes, news_log *log)
{
    rp_run_start(started, &made.course, outcomes, made.course.start_s);
    started->listener = log_news;
    started->context = log;
}

static void finish(void)
{
    free(news.items);
    news = (news_log){0};
    test_course_clear(&made);
}

static void play_moves(const char *events, rp_move *moves, size_t count)
{
    finish();
    test_course_of(&made, events);
    start(&run, NULL, &news);
    rp_run_replay(&run, &(rp_replay){.items = moves, .count = count});
}

#define PLAY(events, ...) play_moves(events, (rp_move[]){__VA_ARGS__}, RP_COUNT(((rp_move[]){__VA_ARGS__})))

START_TEST(a_block_is_judged_by_its_window)
{
    static const struct {
        double time_s;
        rp_result result;
    } cases[] = {{1.899999, RP_RESULT_MISSED}, {1.9, RP_RESULT_EARLY}, {1.96, RP_RESULT_ON_TIME},
                 {2.04, RP_RESULT_ON_TIME},    {2.08, RP_RESULT_LATE}, {2.080001, RP_RESULT_MISSED}};
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        PLAY("{'type': 'block', 'beat': 4}", {cases[i].time_s, ACT});
        ck_assert_int_eq(run.outcomes[0].result, cases[i].result);
        ck_assert(rp_run_won(&run) == (cases[i].result != RP_RESULT_MISSED));
    }
    finish();
}
END_TEST

START_TEST(colours_take_time_to_change)
{
    const char *events = "{'type': 'block', 'time': 2}, {'type': 'block', 'color': 'blue', 'time': 2.1}";
    PLAY(events, {2, ACT}, {2.1, ACT});
    ck_assert_int_eq(news.items[1].kind, RP_NEWS_WRONG_COLOR);
    ck_assert(!rp_run_won(&run));
    PLAY(events, {1.9, ACT}, {1.91, RP_CONTROL_BLUE}, {2.099, ACT});
    ck_assert(!rp_run_won(&run));
    PLAY(events, {1.9, ACT}, {1.91, RP_CONTROL_BLUE}, {2.1, ACT});
    ck_assert(rp_run_won(&run));
    finish();
}
END_TEST

START_TEST(a_hold_must_be_kept_and_strikes_its_own_colour)
{
    const char *events = "{'type': 'hold', 'beat': 4, 'end': {'beat': 8}}, {'type': 'block', 'beat': 6}";
    PLAY(events, {2, ACT}, {3.9, RELEASE});
    ck_assert(rp_run_won(&run) && run.best_combo == 2 && run.score == 300);
    PLAY(events, {2, ACT}, {3.8, RELEASE});
    ck_assert_int_eq(run.outcomes[0].result, RP_RESULT_MISSED);
    PLAY(events, {2, ACT}, {2.5, RP_CONTROL_GREEN});
    ck_assert_uint_eq(run.counts[RP_RESULT_MISSED], 2);
    finish();
}
END_TEST

START_TEST(only_a_low_block_can_be_jumped)
{
    PLAY("{'type': 'block', 'low': true, 'beat': 4}", {1.75, JUMP});
    ck_assert(rp_run_won(&run) && run.score == 25);
    PLAY("{'type': 'block', 'low': true, 'beat': 4}", {1.55, JUMP});
    ck_assert(!rp_run_won(&run));
    PLAY("{'type': 'block', 'beat': 4}", {1.75, JUMP});
    ck_assert(!rp_run_won(&run));
    finish();
}
END_TEST

START_TEST(a_jump_pressed_just_before_landing_counts)
{
    PLAY("{'type': 'gap', 'beat': 4}, {'type': 'gap', 'beat': 5}", {2.07, JUMP}, {2.45, JUMP});
    ck_assert(rp_run_won(&run));
    ck_assert(run.outcomes[0].result == RP_RESULT_LATE && run.outcomes[1].result == RP_RESULT_EARLY);
    finish();
}
END_TEST

START_TEST(a_fall_goes_back)
{
    const char *events = "{'type': 'block', 'beat': 2}, {'type': 'checkpoint', 'beat': 4},"
                         "{'type': 'block', 'beat': 6}, {'type': 'gap', 'beat': 16}";
    PLAY(events, {1, ACT}, {3, ACT}, {7.8, JUMP});
    ck_assert(run.status == RP_RUN_FALLEN && run.retry_s == 2 && !rp_run_won(&run));
    PLAY(events, {1, ACT}, {3, ACT}, {9, RETRY}, {3.06, ACT}, {8, JUMP});
    ck_assert(rp_run_won(&run) && run.falls == 1);
    ck_assert_int_eq(run.score, 100 + 50 + 100);
    PLAY("{'type': 'checkpoint', 'beat': 4}, {'type': 'block', 'beat': 4}, {'type': 'gap', 'beat': 6}",
         {4, RETRY}, {2, ACT}, {3, JUMP});
    ck_assert(rp_run_won(&run) && run.retry_s == 1.9);
    PLAY("{'type': 'gap', 'beat': 16}", {0, ACT});
    ck_assert_double_eq(run.retry_s, 6);
    PLAY("{'type': 'gap', 'beat': 11.5}, {'type': 'gap', 'beat': 16}", {5.75, JUMP});
    ck_assert_double_eq(run.retry_s, 5.15);
    finish();
}
END_TEST

START_TEST(shapes_follow_the_speed_and_moments_do_not)
{
    for (int speed = 300; speed <= 1200; speed *= 2) {
        char *members = rp_format(
            &err,
            "'runner': {'speed': %d}, 'tempo': [{'beat': 0, 'time': 0, 'bpm': 60}], 'events': ["
            "{'type': 'shot', 'beat': 1}, {'type': 'gap', 'beat': 4},"
            "{'type': 'pad', 'beat': 6, 'height': 200}, {'type': 'block', 'beat': 9, 'velocity': -500}]",
            speed);
        test_course_parse(&made, members);
        const rp_piece *pieces = made.course.pieces.items;
        ck_assert_double_eq(pieces[0].target_x, 3 * speed);
        ck_assert_double_eq_tol(pieces[1].near_x, 4.08 * speed, 1e-6);
        ck_assert_double_eq(rp_piece_x_at(&made.course, &pieces[3], 8), 9 * speed + 500);
        ck_assert_double_eq(pieces[3].z, 200);

        start(&run, NULL, &news);
        rp_run_move(&run, (rp_move){4, JUMP});
        rp_run_advance(&run, 4.5);
        ck_assert_double_eq(rp_run_pose(&run).z, 150);
        rp_run_advance(&run, 5);
        ck_assert(!rp_run_pose(&run).airborne);
        rp_run_advance(&run, 7);
        ck_assert(rp_run_pose(&run).airborne && rp_run_pose(&run).z > 200);
        finish();
        free(members);
    }
}
END_TEST

/* A player who presses at random, and retries after each fall. */
static void record_flailing(rp_replay *replay, rp_random *random)
{
    start(&run, NULL, &news);
    while (run.status != RP_RUN_FINISHED && replay->count < 400) {
        rp_move move = {rp_run_pose(&run).time_s + rp_random_between(random, 0, 0.1),
                        rp_random_below(random, RETRY)};
        rp_run_advance(&run, move.time_s);
        if (run.status == RP_RUN_FALLEN)
            move.control = RETRY;
        rp_run_move(&run, move);
        ASSERT_OK(RP_APPEND(replay, move, &err));
    }
    rp_run_advance(&run, made.course.end_s);
}

START_TEST(a_saved_run_replays_alike_at_any_frame_rate)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        test_course_of(
            &made, "{'type': 'block', 'beat': 1}, {'type': 'hold', 'beat': 2}, {'type': 'gap', 'beat': 4},"
                   "{'type': 'block', 'low': true, 'beat': 6}, {'type': 'pad', 'beat': 7}, {'type': 'shot', "
                   "'beat': 8}");
        rp_replay recorded = {0}, loaded;
        rp_text text = {0};
        record_flailing(&recorded, &(rp_random){seed});
        rp_replay_write(&text, &recorded);
        rp_run again;
        ASSERT_OK(rp_replay_parse(&loaded, text.bytes, text.length, &err));
        rp_outcome outcomes[6];
        news_log told = {0};
        start(&again, outcomes, &told);
        size_t next = 0;
        while (again.status == RP_RUN_RUNNING || (again.status == RP_RUN_FALLEN && next < loaded.count))
            rp_run_follow(&again, &loaded, &next, rp_run_pose(&again).time_s + 1.0 / (double)(2 + 5 * seed));
        ck_assert(again.score == run.score && again.falls == run.falls && told.count == news.count);
        for (size_t i = 0; i < news.count; i++)
            ck_assert(told.items[i].kind == news.items[i].kind &&
                      told.items[i].time_s == news.items[i].time_s);
        free(told.items);
        rp_replay_clear(&recorded);
        rp_replay_clear(&loaded);
        rp_text_clear(&text);
        finish();
    }
}
END_TEST

START_TEST(bad_replays_are_explained)
{
    static const char *const cases[][2] = {
        {"{\"format\": \"rp-level\"}", "expected \"rp-replay\""},
        {"{\"format\": \"rp-replay\", \"version\": 2}", "upgrade"},
        {"{\"format\": \"rp-replay\"}", "inputs is missing"},
        {"{\"format\": \"rp-replay\", \"inputs\": [[1, \"duck\"]]}", "inputs[0][1] is \"duck\""},
        {"{\"format\": \"rp-replay\", \"inputs\": [[1e300, \"act\"]]}", "inputs[0][0]"},
        {"{\"format\": \"rp-replay\", \"inputs\": [[2, \"act\"], [1, \"jump\"]]}", "order of time"},
    };
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        rp_replay replay;
        ASSERT_FAILS(rp_replay_parse(&replay, cases[i][0], strlen(cases[i][0]), &err), cases[i][1]);
    }
}
END_TEST

RP_TESTS(a_block_is_judged_by_its_window, colours_take_time_to_change,
         a_hold_must_be_kept_and_strikes_its_own_colour, only_a_low_block_can_be_jumped,
         a_jump_pressed_just_before_landing_counts, a_fall_goes_back,
         shapes_follow_the_speed_and_moments_do_not, a_saved_run_replays_alike_at_any_frame_rate,
         bad_replays_are_explained)
