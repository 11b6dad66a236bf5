#include "check/form.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "fight/fight.h"
#include "level/aside.h"
#include "level/ids.h"
#include "level/level.h"
#include "sync/fingerprint.h"

#include <math.h>

bool rp_check_unreadable(rp_findings *findings, rp_error *err)
{
    if (err->out_of_memory)
        return false;
    rp_finding finding = rp_finding_at(RP_CHECK_FORM, NAN);
    rp_text_add(&finding.message, err->message);
    finding.line = err->place.line;
    return rp_findings_add(findings, &finding, err);
}

bool rp_check_form(rp_findings *findings, rp_analysis *analysis, rp_error *err)
{
    bool is_sound = rp_analysis_load(analysis, findings->level, err) &&
                    (!analysis->fingerprint || rp_fingerprint_check(analysis->fingerprint, err));
    bool ok = is_sound || rp_check_unreadable(findings, err);
    return ok && (rp_fight_check(findings->level, err) || rp_check_unreadable(findings, err));
}

static bool report_repeat(rp_findings *findings, const rp_event *event, const rp_event *first, rp_error *err)
{
    rp_finding finding = rp_finding_about(RP_CHECK_DUPLICATE_ID, event);
    rp_text_printf(&finding.message, "the %s at %s has this id too", first->type,
                   rp_clock(first->at.time_s, 3).text);
    rp_findings_write_fix(findings, &finding.fix, "rp-place", "--fix-ids", NULL);
    return rp_findings_add(findings, &finding, err);
}

/* In a long level, sorting hashes costs a fraction of an index. */
static bool find_equal_hashes(bool *has_equal, const rp_events *events, rp_error *err)
{
    double *hashes = rp_alloc(events->count + 1, sizeof *hashes, err);
    if (!hashes)
        return false;
    for (size_t i = 0; i < events->count; i++)
        hashes[i] = (double)rp_hash_string(0, events->items[i].id);
    rp_sort(hashes, events->count, sizeof *hashes, rp_compare_doubles);
    *has_equal = false;
    for (size_t i = 1; i < events->count; i++)
        *has_equal = *has_equal || hashes[i] == hashes[i - 1];
    free(hashes);
    return true;
}

bool rp_check_ids(rp_findings *findings, rp_error *err)
{
    const rp_events *events = &findings->level->events;
    bool may_repeat;
    if (!find_equal_hashes(&may_repeat, events, err))
        return false;
    if (!may_repeat)
        return true;
    rp_index index;
    bool ok = rp_events_index(&index, events, err);
    for (size_t i = 0; ok && i < events->count; i++) {
        const rp_event *event = &events->items[i], *first = rp_events_lookup(events, &index, event->id);
        ok = first == event || report_repeat(findings, event, first, err);
    }
    rp_index_clear(&index);
    return ok;
}

static bool is_unknown(const rp_findings *findings, const rp_event *event)
{
    return event->kind == RP_KIND_UNKNOWN && rp_findings_want(findings, RP_CHECK_UNKNOWN_TYPE, event);
}

static bool report_type(rp_findings *findings, const rp_event *event, int64_t count, rp_error *err)
{
    const char *likely = rp_type_suggest(findings->level, event->type);
    rp_finding finding = rp_finding_about(RP_CHECK_UNKNOWN_TYPE, event);
    rp_text_printf(&finding.message, "the type \"%s\" is neither built in nor declared in \"types\"",
                   event->type);
    if (count > 1) {
        rp_text_printf(&finding.message, ", and %lld events have it", (long long)count);
        rp_finding_add_figure(&finding, "count", (double)count);
    }
    if (likely) {
        rp_text_printf(&finding.message, "; is it \"%s\"?", likely);
        rp_findings_write_fix(findings, &finding.fix, "rp-place", "--edit", "all", "--only", event->type,
                              "--type", likely, NULL);
        finding.alternative_does = "declare it";
    }
    rp_findings_write_fix(findings, likely ? &finding.alternative : &finding.fix, "rp-place", "--declare",
                          event->type, "--extends", likely ? likely : "cue", NULL);
    return rp_findings_add(findings, &finding, err);
}

bool rp_check_types(rp_findings *findings, rp_error *err)
{
    const rp_events *events = &findings->level->events;
    rp_value *counts = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < events->count; i++) {
        const char *type = events->items[i].type;
        if (is_unknown(findings, &events->items[i]))
            ok = rp_object_put(&counts, type,
                               rp_value_of_integer(rp_value_integer(rp_object_get(counts, type)) + 1), err);
    }
    for (size_t i = 0; ok && rp_object_count(counts) > 0; i++) {
        const rp_event *event = &events->items[i];
        const rp_value *count = is_unknown(findings, event) ? rp_object_get(counts, event->type) : NULL;
        if (count) {
            ok = report_type(findings, event, rp_value_integer(count), err);
            rp_object_remove(counts, event->type);
        }
    }
    rp_value_free(counts);
    return ok;
}
