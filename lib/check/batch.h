/* batch.h - check many levels on all cores, and report them in the order given. */
#ifndef RP_CHECK_BATCH_H
#define RP_CHECK_BATCH_H

#include "check/report.h"

typedef struct rp_batch {
    const char *const *paths;
    size_t count;
    rp_check_settings settings;
    rp_report_format format;
    bool with_color;
    /* May be NULL. Sees each verdict, on any thread. Its failure is the batch's. */
    bool (*inspect)(void *context, const rp_verdict *verdict, rp_error *err);
    void *context;
} rp_batch;

/* Starts zeroed. */
typedef struct rp_batch_result {
    rp_text report;
    rp_text summary; /* for GitHub: the text report too */
    size_t failed;   /* levels, those that could not be read included */
    struct {
        char **items; /* for each level that could not be read, its name and why */
        size_t count, capacity;
    } unusable;
} rp_batch_result;

bool rp_batch_run(const rp_batch *batch, rp_batch_result *result, rp_error *err);
void rp_batch_result_clear(rp_batch_result *result);

#endif
