#include "check/finding.h"

#include "base/escape.h"
#include "base/memory.h"

#include <assert.h>
#include <math.h>

_Static_assert(RP_CHECK_COUNT <= 32, "a set of checks is the bits of an unsigned");

#define NAME_OF(id, name, severity, run) name,
const char *const rp_check_names[] = {RP_CHECKS(NAME_OF) NULL};

#define SEVERITY_OF(id, name, severity, run) severity,
static const enum { RP_ERROR, RP_WARNING } SEVERITIES[] = {RP_CHECKS(SEVERITY_OF)};

bool rp_check_is_warning(rp_check check)
{
    return SEVERITIES[check] == RP_WARNING;
}

rp_finding rp_finding_at(rp_check check, double time_s)
{
    return (rp_finding){.check = check, .time_s = time_s};
}

rp_finding rp_finding_about(rp_check check, const rp_event *event)
{
    return (rp_finding){.check = check, .event = event, .time_s = event->at.time_s};
}

void rp_finding_add_figure(rp_finding *finding, const char *name, double value)
{
    assert(finding->figure_count < RP_MAX_FINDING_FIGURES);
    finding->figures[finding->figure_count++] = (struct rp_figure){name, value};
}

static void add_word(rp_text *fix, const char *word)
{
    rp_text_add_char(fix, ' ');
    rp_escape_shell(fix, word);
}

void rp_findings_open_fix(const rp_findings *findings, rp_text *fix, const char *tool)
{
    if (fix->length > 0)
        rp_text_add(fix, findings->path ? " && " : " | ");
    rp_text_add(fix, tool);
    if (findings->path) {
        rp_text_add_char(fix, ' ');
        rp_escape_shell_path(fix, findings->path);
    }
}

void rp_fix_add_option(rp_text *fix, const char *option, const char *value)
{
    add_word(fix, option);
    add_word(fix, value);
}

void rp_findings_close_fix(const rp_findings *findings, rp_text *fix)
{
    if (findings->path) {
        rp_text_add(fix, " -o ");
        rp_escape_shell_path(fix, findings->path);
    } else if (findings->base) {
        rp_fix_add_option(fix, "--base", findings->base);
    }
}

void rp_findings_write_fix(const rp_findings *findings, rp_text *fix, const char *tool, ...)
{
    rp_findings_open_fix(findings, fix, tool);
    va_list words;
    va_start(words, tool);
    for (const char *word; (word = va_arg(words, const char *));)
        add_word(fix, word);
    va_end(words);
    rp_findings_close_fix(findings, fix);
}

void rp_fix_write_restore(rp_text *fix, const char *file)
{
    rp_text_add(fix, "git restore -- ");
    rp_escape_shell(fix, file);
}

bool rp_findings_want(const rp_findings *findings, rp_check check, const rp_event *event)
{
    bool is_of_design = check >= RP_CHECK_EMPTY_LEVEL && check <= RP_CHECK_NO_CHECKPOINT;
    return !(findings->ignored >> check & 1) &&
           !(is_of_design && rp_level_allows(findings->level, rp_check_names[check])) &&
           !(event && rp_event_allows(findings->level, event, rp_check_names[check]));
}

static void clear_finding(rp_finding *finding)
{
    rp_text_clear(&finding->message);
    rp_text_clear(&finding->fix);
    rp_text_clear(&finding->alternative);
    rp_value_free(finding->details);
    finding->details = NULL;
}

bool rp_findings_add(rp_findings *findings, rp_finding *finding, rp_error *err)
{
    if (!finding->line && finding->member)
        finding->line = rp_level_line(findings->level, finding->member);
    else if (!finding->line && finding->event)
        finding->line = finding->event->line;
    finding->line += !finding->line;
    bool is_wanted = rp_findings_want(findings, finding->check, finding->event);
    bool ok = rp_text_ok(&finding->message, err) && rp_text_ok(&finding->fix, err) &&
              rp_text_ok(&finding->alternative, err) && (!is_wanted || RP_APPEND(findings, *finding, err));
    if (!ok || !is_wanted)
        clear_finding(finding);
    return ok;
}

bool rp_findings_have(const rp_findings *findings, rp_check check)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].check == check)
            return true;
    }
    return false;
}

void rp_findings_clear(rp_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        clear_finding(&findings->items[i]);
    free(findings->items);
    findings->items = NULL;
    findings->count = findings->capacity = 0;
}
