/* form, duplicate-id and unknown-type: is the document well made? */
#include "check/checks.h"

#include "base/number.h"
#include "fight/fight.h"
#include "level/ids.h"
#include "sync/fingerprint.h"

#include <math.h>

bool rp_report_form(rp_findings *findings, rp_error *err)
{
    rp_finding finding = rp_finding_at(RP_CHECK_FORM, NAN);
    rp_text_add(&finding.message, err->message);
    finding.line = err->place.line;
    return rp_findings_add(findings, &finding, err);
}

/* Reading has checked all but the fingerprint, and the names that a fight uses. */
bool rp_check_form(rp_checking *checking, rp_error *err)
{
    const rp_level *level = checking->level;
    const char *fingerprint = level->analysis.fingerprint;
    if (fingerprint && !rp_fingerprint_check(fingerprint, err)) {
        err->place.line = rp_level_line(level, "analysis");
        return false;
    }
    return rp_fight_check(level, err);
}

static bool report_repeat(rp_findings *findings, const rp_event *event, const rp_event *first, rp_error *err)
{
    rp_finding finding = rp_finding_about(RP_CHECK_DUPLICATE_ID, event);
    rp_text_printf(&finding.message, "the %s at %s has this id too", first->type,
                   rp_clock(first->at.time_s, 3).text);
    rp_findings_write_fix(findings, &finding.fix, "rp-place", "--fix-ids", NULL);
    return rp_findings_add(findings, &finding, err);
}

bool rp_check_ids(rp_checking *checking, rp_error *err)
{
    const rp_events *events = &checking->level->events;
    rp_index ids;
    bool ok = rp_events_index(&ids, events, err);
    for (size_t i = 0; ok && ids.count < events->count && i < events->count; i++) {
        const rp_event *event = &events->items[i], *first = rp_events_lookup(events, &ids, event->id);
        ok = first == event || report_repeat(checking->findings, event, first, err);
    }
    rp_index_clear(&ids);
    return ok;
}

static bool is_unknown(const rp_findings *findings, const rp_event *event)
{
    return event->kind == RP_KIND_UNKNOWN && rp_findings_want(findings, RP_CHECK_UNKNOWN_TYPE, event);
}

static bool report_type(rp_findings *findings, const rp_event *event, size_t count, rp_error *err)
{
    const char *likely = rp_type_suggest(findings->level, event->type);
    rp_finding finding = rp_finding_about(RP_CHECK_UNKNOWN_TYPE, event);
    rp_text_printf(&finding.message, "the type \"%s\" is neither built in nor declared in \"types\"",
                   event->type);
    if (count > 1) {
        rp_text_printf(&finding.message, ", and %zu events have it", count);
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

bool rp_check_types(rp_checking *checking, rp_error *err)
{
    const rp_events *events = &checking->level->events;
    rp_index counts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < events->count; i++) {
        const rp_event *event = &events->items[i];
        const size_t *count = rp_index_find(&counts, event->type);
        if (is_unknown(checking->findings, event))
            ok = rp_index_put(&counts, event->type, count ? *count + 1 : 1, err);
    }
    for (size_t i = 0; ok && counts.count > 0; i++) {
        const rp_event *event = &events->items[i];
        const size_t *count = rp_index_find(&counts, event->type);
        if (count && is_unknown(checking->findings, event)) {
            ok = report_type(checking->findings, event, *count, err);
            rp_index_remove(&counts, event->type);
        }
    }
    rp_index_clear(&counts);
    return ok;
}
