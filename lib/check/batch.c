#include "check/batch.h"

#include "base/memory.h"
#include "base/parallel.h"

/* What is kept of a level once it has been checked. */
typedef struct entry {
    rp_text report; /* for GitHub, as text */
    rp_text commands;
    rp_annotations annotations;
    rp_test_counts counts;
    bool passes;
    char *unusable;
} entry;

typedef struct run {
    const rp_batch *batch;
    entry *entries;
    rp_sound_files songs;
    size_t lanes;
    pthread_mutex_t lock;
    size_t first_failure; /* the index that `failure` is about, or the count */
    rp_error failure;
} run;

static bool write_entry(entry *kept, const rp_batch *batch, const rp_verdict *verdict, rp_error *err)
{
    switch (batch->format) {
    case RP_REPORT_TEXT:
        rp_report_text(&kept->report, verdict, batch->with_color);
        break;
    case RP_REPORT_JSON:
        rp_report_json(&kept->report, verdict);
        break;
    case RP_REPORT_JUNIT:
        kept->counts = rp_report_junit(&kept->report, verdict, batch->settings.strict);
        break;
    case RP_REPORT_GITHUB:
        rp_report_text(&kept->report, verdict, false);
        if (!rp_report_github(&kept->commands, &kept->annotations, verdict, batch->settings.strict, err) ||
            !rp_text_ok(&kept->commands, err))
            return false;
        break;
    }
    kept->passes = verdict->passes;
    for (size_t i = 0; !kept->unusable && i < verdict->findings.count; i++) {
        const rp_finding *finding = &verdict->findings.items[i];
        if (finding->check != RP_CHECK_FORM)
            continue;
        kept->unusable = rp_format(err, "%s: %s", verdict->name, finding->message.bytes);
        if (!kept->unusable)
            return false;
    }
    return rp_text_ok(&kept->report, err);
}

/* Neighbours in the list often share a song, and would wait for one another: threads start far apart. */
static void check_one(void *context, size_t job)
{
    run *state = context;
    const rp_batch *batch = state->batch;
    size_t lane_length = (batch->count + state->lanes - 1) / state->lanes;
    size_t index = job % state->lanes * lane_length + job / state->lanes;
    if (index >= batch->count)
        return;
    rp_error err;
    rp_verdict verdict;
    bool ok = rp_verdict_reach(&verdict, batch->paths[index], &batch->settings, &state->songs, &err) &&
              write_entry(&state->entries[index], batch, &verdict, &err) &&
              (!batch->inspect || batch->inspect(batch->context, &verdict, &err));
    rp_verdict_clear(&verdict);
    pthread_mutex_lock(&state->lock);
    if (!ok && index < state->first_failure) {
        state->first_failure = index;
        state->failure = err;
    }
    pthread_mutex_unlock(&state->lock);
}

/* The text report becomes the summary. */
static bool annotate(rp_batch_result *result, const entry *entries, size_t count, rp_error *err)
{
    rp_annotations all = {0};
    bool ok = rp_text_ok(&result->report, err);
    result->summary = result->report;
    result->report = (rp_text){0};
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; ok && k < entries[i].annotations.count; k++) {
            rp_annotation annotation = entries[i].annotations.items[k];
            annotation.level = i;
            annotation.lines = entries[i].commands.bytes;
            ok = RP_APPEND(&all, annotation, err);
        }
    }
    rp_report_github_in_order(&result->report, &all);
    free(all.items);
    return ok;
}

static bool gather(rp_batch_result *result, const rp_batch *batch, entry *entries, rp_error *err)
{
    rp_test_counts all = {0};
    for (size_t i = 0; i < batch->count; i++) {
        rp_test_counts own = entries[i].counts;
        all = (rp_test_counts){all.tests + own.tests, all.failures + own.failures, all.errors + own.errors};
        result->failed += !entries[i].passes;
        if (entries[i].unusable && !RP_APPEND(&result->unusable, entries[i].unusable, err))
            return false;
        entries[i].unusable = NULL;
    }
    if (batch->format == RP_REPORT_JUNIT)
        rp_report_junit_opening(&result->report, all);
    for (size_t i = 0; i < batch->count; i++)
        rp_text_add(&result->report, rp_text_string(&entries[i].report));
    if (batch->format == RP_REPORT_JUNIT)
        rp_report_junit_closing(&result->report);
    if ((batch->format == RP_REPORT_TEXT || batch->format == RP_REPORT_GITHUB) && batch->count > 1)
        rp_text_printf(&result->report, "%zu levels: %zu ok, %zu failed\n", batch->count,
                       batch->count - result->failed, result->failed);
    return (batch->format != RP_REPORT_GITHUB || annotate(result, entries, batch->count, err)) &&
           rp_text_ok(&result->report, err);
}

bool rp_batch_run(const rp_batch *batch, rp_batch_result *result, rp_error *err)
{
    run state = {.batch = batch,
                 .entries = rp_alloc(batch->count, sizeof(entry), err),
                 .songs = RP_NO_SOUND_FILES,
                 .lanes = rp_thread_count() < batch->count ? rp_thread_count() : batch->count,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .first_failure = batch->count};
    if (!state.entries)
        return false;
    rp_parallel_for((batch->count + state.lanes - 1) / state.lanes * state.lanes, check_one, &state);
    rp_sound_files_clear(&state.songs);
    if (state.first_failure < batch->count)
        *err = state.failure;
    bool ok = state.first_failure == batch->count && gather(result, batch, state.entries, err);
    for (size_t i = 0; i < batch->count; i++) {
        rp_text_clear(&state.entries[i].report);
        rp_text_clear(&state.entries[i].commands);
        free(state.entries[i].annotations.items);
        free(state.entries[i].unusable);
    }
    free(state.entries);
    return ok;
}

void rp_batch_result_clear(rp_batch_result *result)
{
    for (size_t i = 0; i < result->unusable.count; i++)
        free(result->unusable.items[i]);
    free(result->unusable.items);
    rp_text_clear(&result->report);
    rp_text_clear(&result->summary);
    *result = (rp_batch_result){0};
}
