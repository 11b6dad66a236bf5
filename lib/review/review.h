/* review.h - what many players' runs say about one level: where they miss and fall, which events are harder
 * than their neighbours, and where they all rush or drag. */
#ifndef RP_REVIEW_REVIEW_H
#define RP_REVIEW_REVIEW_H

#include "base/text.h"
#include "draw/canvas.h"
#include "runtime/run.h"

typedef enum rp_run_use {
    RP_USE_COUNTED,
    RP_USE_UNNAMED,       /* counted too: it names no level, but its presses fit this one */
    RP_USE_OTHER_VERSION, /* left out: it names another level */
    RP_USE_NO_FIT         /* left out: it names none, and most of its presses meet nothing */
} rp_run_use;

typedef struct rp_reviewed_run {
    const char *name; /* borrowed */
    char level[RP_FINGERPRINT_SIZE];
    rp_run_use use;
    bool won;
    double left_s; /* when the player gave up, after which nothing is counted; or NAN */
    long long score;
    size_t misses, falls, coins;
    double median_ms; /* of its presses' errors, or NAN; later is positive */
} rp_reviewed_run;

/* The first four count runs, so that one player's many retries weigh as one. */
typedef struct rp_piece_tally {
    size_t reached, missed, fell, timed;
    size_t misses, falls; /* at every try */
    double error_ms;      /* the mean of the runs that pressed it, or NAN */
    double nearby_share;  /* of runs that miss its neighbours */
    bool is_hard;
} rp_piece_tally;

/* A run's mean error at one piece. */
typedef struct rp_timed_press {
    size_t run, piece;
    double error_ms;
} rp_timed_press;

typedef struct rp_skewed_passage {
    size_t first, last; /* pieces */
    double error_ms;
    size_t runs, agreeing; /* that played it, and that erred that way */
} rp_skewed_passage;

/* Zero one and set its course, add the runs, and finish it. */
typedef struct rp_review {
    const rp_course *course; /* borrowed */
    struct {
        rp_reviewed_run *items;
        size_t count, capacity;
    } runs;
    struct {
        rp_timed_press *items;
        size_t count, capacity;
    } presses;
    rp_piece_tally *tallies; /* one a piece */
    size_t counted, won;

    /* Once finished. */
    double median_ms; /* of the runs' medians, or NAN */
    struct {
        rp_skewed_passage *items; /* in order of time */
        size_t count, capacity;
    } passages;
} rp_review;

bool rp_review_add(rp_review *review, const char *name, const rp_replay *replay, rp_error *err);
bool rp_review_finish(rp_review *review, rp_error *err);
void rp_review_clear(rp_review *review);

static inline bool rp_run_is_counted(const rp_reviewed_run *run)
{
    return run->use == RP_USE_COUNTED || run->use == RP_USE_UNNAMED;
}

/* For a run that is left out. */
const char *rp_run_use_reason(rp_run_use use);
/* These append. `name` is the level's. Check the first two with rp_text_ok. */
void rp_review_write_text(rp_text *text, const rp_review *review, const char *name);
void rp_review_write_json(rp_text *text, const rp_review *review, const char *name);
/* The course must have been built from a level. */
bool rp_review_draw(rp_text *bytes, const rp_review *review, const char *name, rp_picture_format format,
                    rp_error *err);

/* For lib/review. Sorts the values; NAN if there are none. */
double rp_review_median(double *values, size_t count);

#endif
