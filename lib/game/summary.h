/* summary.h - the figures of a run. */
#ifndef RP_GAME_SUMMARY_H
#define RP_GAME_SUMMARY_H

#include "runtime/run.h"

#define RP_SUMMARY_BINS 25
#define RP_SUMMARY_FIGURES 18

/* It borrows from the course. */
typedef struct rp_summary {
    const rp_course *course;
    bool won, finished, out_of_lives;
    long long score;
    size_t counts[RP_RESULT_COUNT], best_combo, falls, lives_left;
    double share;               /* see rp_run_share */
    const rp_piece *first_miss; /* or NULL */
    size_t presses;             /* that were judged; the rest of the figures are theirs */
    double mean_error_ms, deviation_ms;
    double bin_ms; /* the middle bin is centred on no error */
    size_t bins[RP_SUMMARY_BINS];
} rp_summary;

rp_summary rp_summary_of(const rp_run *run);
/* A heading, such as "Cleared". */
const char *rp_summary_verdict(const rp_summary *s);

/* A number or a truth value of the report, rounded as it is written. */
typedef struct rp_figure {
    const char *name;
    double value;
    bool is_truth;
} rp_figure;

/* Returns how many there are: coins, lives and the pass mark only where the level has them. */
size_t rp_summary_figures(const rp_summary *s, rp_figure figures[RP_SUMMARY_FIGURES]);

#endif
