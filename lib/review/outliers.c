/* outliers.c - what stands out from the tallies by more than chance would give. */
#include "review/review.h"

#include "base/memory.h"
#include "base/number.h"

#define NEIGHBOURS 4      /* on each side */
#define FALSE_ALARMS 0.05 /* the chance of one, in a whole level of equally hard events */
#define LEAST_EXCESS 0.2  /* of the share that misses, over the neighbours' */

#define LEAST_SKEW_MS 15
#define SKEW_FLOOR_MS 10 /* a press adds to a passage by what it errs beyond this */
#define FEWEST_IN_PASSAGE 3
#define LONGEST_LULL 4 /* presses that add nothing, inside a passage */
#define LEAST_SIGMAS 4
#define LEAST_AGREEING 0.75

/* The chance of that many misses or more. */
static double binomial_tail(size_t misses, size_t runs, double chance)
{
    double sum = 0, log_term = (double)runs * log(chance);
    for (size_t k = runs; k >= misses && k > 0; k--) {
        sum += exp(log_term);
        log_term += log((double)k / (double)(runs - k + 1) * (1 - chance) / chance);
    }
    return sum;
}

/* `met` lists the pieces that a run reached. A piece is measured by its neighbours or by the whole level,
 * whichever is missed more. */
static void find_hard(rp_review *review, const size_t *met, size_t count)
{
    double all_missed = 0, all_reached = 0;
    for (size_t i = 0; i < count; i++) {
        all_missed += (double)review->tallies[met[i]].missed;
        all_reached += (double)review->tallies[met[i]].reached;
    }
    for (size_t i = 0; i < count; i++) {
        rp_piece_tally *tally = &review->tallies[met[i]];
        double missed = (double)tally->missed, reached = (double)tally->reached;
        double near_missed = -missed, near_reached = -reached;
        for (size_t k = i > NEIGHBOURS ? i - NEIGHBOURS : 0; k < count && k <= i + NEIGHBOURS; k++) {
            near_missed += (double)review->tallies[met[k]].missed;
            near_reached += (double)review->tallies[met[k]].reached;
        }
        tally->nearby_share = near_reached > 0 ? near_missed / near_reached : NAN;
        double usual = fmax((near_missed + 0.5) / (near_reached + 1),
                            (all_missed - missed) / (all_reached - reached + 1));
        tally->is_hard = tally->missed > 1 && missed / reached >= usual + LEAST_EXCESS &&
                         binomial_tail(tally->missed, tally->reached, usual) < FALSE_ALARMS / (double)count;
    }
}

/* A press's error less what its player's differs from the other players', as by another latency. */
static double levelled_ms(const rp_review *review, const rp_timed_press *press)
{
    return press->error_ms - review->runs.items[press->run].median_ms + review->median_ms;
}

typedef struct skew_search {
    rp_review *review;
    double *means_ms;    /* of levelled errors, for each piece */
    double spread_ms;    /* of them */
    double *run_sums_ms; /* room for one a run */
    double base_ms, sign;
} skew_search;

static bool overlaps_one_found(const rp_review *review, size_t first, size_t last)
{
    for (size_t i = 0; i < review->passages.count; i++) {
        if (review->passages.items[i].first <= last && first <= review->passages.items[i].last)
            return true;
    }
    return false;
}

static bool offer_passage(skew_search *s, size_t first, size_t last, rp_error *err)
{
    rp_review *review = s->review;
    double sum_ms = 0, levelled_sum_ms = 0, presses = 0;
    size_t pieces = 0;
    for (size_t i = first; i <= last; i++) {
        double timed = (double)review->tallies[i].timed;
        pieces += timed > 0;
        presses += timed;
        sum_ms += timed > 0 ? timed * review->tallies[i].error_ms : 0;
        levelled_sum_ms += timed * s->means_ms[i];
    }
    double skew_ms = s->sign * (levelled_sum_ms / presses - s->base_ms);
    /* What holds nearly everywhere is the median's to tell. */
    if (pieces < FEWEST_IN_PASSAGE || skew_ms < LEAST_SKEW_MS || s->sign * sum_ms / presses < SKEW_FLOOR_MS ||
        skew_ms * sqrt(presses) < LEAST_SIGMAS * s->spread_ms ||
        presses > 0.8 * (double)review->presses.count || overlaps_one_found(review, first, last))
        return true;
    rp_skewed_passage passage = {first, last, sum_ms / presses, 0, 0};
    for (size_t i = 0; i < review->runs.count; i++)
        s->run_sums_ms[i] = NAN;
    for (size_t i = 0; i < review->presses.count; i++) {
        const rp_timed_press *press = &review->presses.items[i];
        double *sum = &s->run_sums_ms[press->run];
        if (press->piece >= first && press->piece <= last)
            *sum = (isnan(*sum) ? 0 : *sum) + levelled_ms(review, press) - s->base_ms;
    }
    for (size_t i = 0; i < review->runs.count; i++) {
        passage.runs += !isnan(s->run_sums_ms[i]);
        passage.agreeing += s->sign * s->run_sums_ms[i] > 0;
    }
    return (double)passage.agreeing < LEAST_AGREEING * (double)passage.runs ||
           RP_APPEND(&review->passages, passage, err);
}

/* A passage runs from where the summed excess leaves 0 to where it peaks. */
static bool find_skews(skew_search *s, rp_error *err)
{
    size_t count = s->review->course->pieces.count, first = 0, last = 0, lull = 0;
    double sum_ms = 0, peak_ms = 0;
    for (size_t i = 0; i < count; i++) {
        double timed = (double)s->review->tallies[i].timed;
        if (timed == 0)
            continue;
        first = peak_ms > 0 ? first : i;
        sum_ms += timed * (s->sign * (s->means_ms[i] - s->base_ms) - SKEW_FLOOR_MS);
        lull = sum_ms > peak_ms ? 0 : lull + 1;
        last = sum_ms > peak_ms ? i : last;
        peak_ms = fmax(peak_ms, sum_ms);
        if (sum_ms > 0 && lull < LONGEST_LULL)
            continue;
        if (peak_ms > 0 && !offer_passage(s, first, last, err))
            return false;
        sum_ms = peak_ms = 0;
    }
    return peak_ms == 0 || offer_passage(s, first, last, err);
}

static void measure_errors(skew_search *s)
{
    rp_review *review = s->review;
    double squares = 0, freedom = 0;
    for (size_t i = 0; i < review->presses.count; i++) {
        const rp_timed_press *press = &review->presses.items[i];
        rp_piece_tally *tally = &review->tallies[press->piece];
        double levelled = levelled_ms(review, press), *mean_ms = &s->means_ms[press->piece];
        double step_ms = levelled - *mean_ms, timed = (double)++tally->timed;
        tally->error_ms += (press->error_ms - tally->error_ms) / timed;
        *mean_ms += step_ms / timed;
        squares += step_ms * (levelled - *mean_ms);
        freedom += timed > 1;
    }
    /* One run has only its own scatter to go by: that from each press to the next. */
    bool is_alone = freedom == 0;
    for (size_t i = 1; is_alone && i < review->presses.count; i++) {
        squares += pow(review->presses.items[i].error_ms - review->presses.items[i - 1].error_ms, 2) / 2;
        freedom++;
    }
    s->spread_ms = sqrt(squares / fmax(freedom, 1));
    for (size_t i = 0; i < review->course->pieces.count; i++) {
        if (review->tallies[i].timed == 0)
            review->tallies[i].error_ms = NAN;
    }
}

static int compare_passages(const void *a, const void *b)
{
    return rp_compare((double)((const rp_skewed_passage *)a)->first,
                      (double)((const rp_skewed_passage *)b)->first);
}

static bool find_passages(skew_search *s, rp_error *err)
{
    rp_review *review = s->review;
    size_t timed_runs = 0;
    for (size_t i = 0; i < review->runs.count; i++) {
        if (!isnan(review->runs.items[i].median_ms))
            s->run_sums_ms[timed_runs++] = review->runs.items[i].median_ms;
    }
    review->median_ms = rp_review_median(s->run_sums_ms, timed_runs);
    measure_errors(s);
    /* A passage that is most of the level drags the median along, and shows only against the music itself. */
    bool ok = true;
    for (int pass = 0; ok && pass < (fabs(review->median_ms) >= LEAST_SKEW_MS ? 4 : 2); pass++) {
        s->base_ms = pass < 2 ? review->median_ms : 0;
        s->sign = pass % 2 ? -1 : 1;
        ok = find_skews(s, err);
    }
    rp_sort(review->passages.items, review->passages.count, sizeof(rp_skewed_passage), compare_passages);
    return ok;
}

bool rp_review_finish(rp_review *review, rp_error *err)
{
    size_t count = review->course->pieces.count, met_count = 0;
    skew_search s = {.review = review};
    size_t *met = NULL;
    bool ok = (review->tallies || (review->tallies = rp_alloc(count + 1, sizeof *review->tallies, err))) &&
              (met = rp_alloc(count + 1, sizeof *met, err)) &&
              (s.means_ms = rp_alloc(count + 1, sizeof(double), err)) &&
              (s.run_sums_ms = rp_alloc(review->runs.count + 1, sizeof(double), err));
    for (size_t i = 0; ok && i < count; i++) {
        if (review->tallies[i].reached > 0)
            met[met_count++] = i;
    }
    if (ok)
        find_hard(review, met, met_count);
    ok = ok && find_passages(&s, err);
    free(met);
    free(s.means_ms);
    free(s.run_sums_ms);
    return ok;
}
