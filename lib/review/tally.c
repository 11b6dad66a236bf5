/* tally.c - plays each replay, and counts what became of each piece. */
#include "review/review.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

/* A replay does not say when its player left. More misses than this after the last input show that they had.
 */
#define MOST_LAST_MISSES 3
/* Fewer presses say nothing of whether a replay fits. */
#define FEWEST_TO_DOUBT 8

/* One run's account of a piece. */
typedef struct account {
    bool is_reached;
    size_t misses, falls, presses;
    double error_sum_ms;
} account;

typedef struct hearing {
    const rp_course *course;
    account *accounts;
    struct {
        rp_news *items;
        size_t count, capacity;
    } news; /* since the last input */
    size_t hits;
    bool ok;
    rp_error *err;
} hearing;

static void hear(void *context, const rp_news *news)
{
    hearing *h = context;
    if (news->kind == RP_NEWS_JUDGED || news->kind == RP_NEWS_HOLD_DROPPED || news->kind == RP_NEWS_FELL)
        h->ok = h->ok && RP_APPEND(&h->news, *news, h->err);
}

static bool is_miss(const rp_news *news)
{
    return news->kind != RP_NEWS_FELL && news->outcome.result == RP_RESULT_MISSED;
}

/* A fall ends the news. It is one mistake, whatever it makes the runner drop; and if the runner stood on an
 * enemy, it is made there. Returns how much of the news is left to count. */
static size_t count_fall(hearing *h)
{
    const rp_news *news = h->news.items;
    size_t count = h->news.count;
    if (count == 0 || news[count - 1].kind != RP_NEWS_FELL)
        return count;
    size_t piece = news[--count].piece;
    for (double time_s = news[count].time_s;
         count > 0 && news[count - 1].time_s == time_s && is_miss(&news[count - 1]);) {
        if (rp_kind_is(h->course->pieces.items[news[--count].piece].kind, RP_JUDGING_BOUNCE))
            piece = news[count].piece;
    }
    h->accounts[piece].is_reached = true;
    h->accounts[piece].misses++;
    h->accounts[piece].falls++;
    return count;
}

static void count_news(hearing *h)
{
    for (size_t i = 0, count = count_fall(h); i < count; i++) {
        const rp_news *news = &h->news.items[i];
        account *a = &h->accounts[news->piece];
        a->is_reached = true;
        a->misses += is_miss(news);
        a->presses += news->outcome.pressed;
        a->error_sum_ms += 1000 * news->outcome.error_s;
        h->hits += news->outcome.pressed;
    }
    h->news.count = 0;
}

/* Returns how many of its inputs were presses. */
static size_t play(hearing *h, const rp_replay *replay, rp_reviewed_run *result)
{
    rp_run run;
    size_t presses = 0, last_misses = 0;
    rp_run_start(&run, h->course, NULL, rp_replay_from_s(replay, h->course));
    run.listener = hear;
    run.context = h;
    for (size_t i = 0; i < replay->count; i++) {
        rp_control control = replay->items[i].control;
        presses += control == RP_CONTROL_ACT || control == RP_CONTROL_JUMP || control == RP_CONTROL_SLIDE;
        rp_run_move(&run, replay->items[i]);
        count_news(h);
    }
    rp_run at_last_input = run;
    rp_run_advance(&run, h->course->end_s);
    for (size_t i = 0; i < h->news.count; i++)
        last_misses += is_miss(&h->news.items[i]);
    bool has_left = last_misses > MOST_LAST_MISSES && !run.out_of_lives && !rp_run_won(&run);
    if (!has_left)
        count_news(h);
    const rp_run *last = has_left ? &at_last_input : &run;
    result->left_s = has_left ? rp_us_to_s(last->stance.now_us) : NAN;
    result->won = rp_run_won(last);
    result->score = last->score;
    result->coins = last->counts[RP_RESULT_COLLECTED];
    return presses;
}

static int compare_doubles(const void *a, const void *b)
{
    return rp_compare(*(const double *)a, *(const double *)b);
}

double rp_review_median(double *values, size_t count)
{
    rp_sort(values, count, sizeof *values, compare_doubles);
    return count > 0 ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
}

static bool add_accounts(rp_review *review, const account *accounts, rp_reviewed_run *result, rp_error *err)
{
    size_t timed = 0;
    double *errors_ms = rp_alloc(review->course->pieces.count + 1, sizeof *errors_ms, err);
    bool ok = errors_ms;
    for (size_t i = 0; ok && i < review->course->pieces.count; i++) {
        const account *a = &accounts[i];
        rp_piece_tally *tally = &review->tallies[i];
        tally->reached += a->is_reached;
        tally->missed += a->misses > 0;
        tally->fell += a->falls > 0;
        tally->misses += a->misses;
        tally->falls += a->falls;
        result->misses += a->misses;
        result->falls += a->falls;
        if (a->presses == 0)
            continue;
        rp_timed_press press = {review->runs.count, i, a->error_sum_ms / (double)a->presses};
        errors_ms[timed++] = press.error_ms;
        ok = RP_APPEND(&review->presses, press, err);
    }
    result->median_ms = rp_review_median(errors_ms, timed);
    review->counted++;
    review->won += result->won;
    free(errors_ms);
    return ok;
}

bool rp_review_add(rp_review *review, const char *name, const rp_replay *replay, rp_error *err)
{
    const rp_course *course = review->course;
    if (!review->tallies &&
        !(review->tallies = rp_alloc(course->pieces.count + 1, sizeof *review->tallies, err)))
        return false;
    rp_reviewed_run result = {.name = name, .use = RP_USE_OTHER_VERSION, .left_s = NAN, .median_ms = NAN};
    memcpy(result.level, replay->level, sizeof result.level);
    if (*replay->level && strcmp(replay->level, course->fingerprint) != 0)
        return RP_APPEND(&review->runs, result, err);

    hearing h = {
        .course = course, .accounts = rp_alloc(course->pieces.count + 1, sizeof(account), err), .err = err};
    h.ok = h.accounts;
    size_t presses = h.ok ? play(&h, replay, &result) : 0;
    bool fits = presses < FEWEST_TO_DOUBT || 2 * h.hits >= presses;
    result.use = *replay->level ? RP_USE_COUNTED : fits ? RP_USE_UNNAMED : RP_USE_NO_FIT;
    bool ok = h.ok && (!rp_run_is_counted(&result) || add_accounts(review, h.accounts, &result, err)) &&
              RP_APPEND(&review->runs, result, err);
    free(h.accounts);
    free(h.news.items);
    return ok;
}

void rp_review_clear(rp_review *review)
{
    free(review->runs.items);
    free(review->presses.items);
    free(review->tallies);
    free(review->passages.items);
    *review = (rp_review){0};
}
