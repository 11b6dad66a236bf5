/* summary.h - the figures of a run, and their report as text or JSON. */
#ifndef RP_PLAY_SUMMARY_H
#define RP_PLAY_SUMMARY_H

#include "base/text.h"
#include "runtime/run.h"

#define SUMMARY_BINS 25

/* It borrows the first miss from the level. */
typedef struct summary {
    bool won, finished;
    long long score;
    size_t counts[RP_RESULT_COUNT], best_combo, falls;
    const rp_piece *first_miss; /* or NULL */
    size_t presses;             /* that were judged; the rest of the figures are theirs */
    double mean_error_ms, deviation_ms;
    double bin_ms; /* the middle bin is centred on no error */
    size_t bins[SUMMARY_BINS];
} summary;

summary summary_of(const rp_run *run);
void summary_write_text(rp_text *text, const summary *s, const char *name);
void summary_write_json(rp_text *text, const summary *s, const char *name);

#endif
