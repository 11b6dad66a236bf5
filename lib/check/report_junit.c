/* Keeps to what Jenkins's schema allows. GitLab shows a case by its classname and name, and merges those that
 * share both, so each finding's name is made unique. */
#include "check/report.h"

#include "base/escape.h"

static void open_case(rp_text *text, const rp_verdict *verdict)
{
    rp_text_add(text, "    <testcase classname=\"");
    rp_escape_xml(text, verdict->name);
    rp_text_add(text, "\" name=\"");
}

static void add_account(rp_text *text, const rp_finding *finding)
{
    rp_text raw = {0};
    rp_finding_tell(&raw, finding);
    rp_finding_tell_fixes(&raw, finding);
    rp_report_add_escaped(text, &raw, rp_escape_xml);
}

static void add_failure(rp_text *text, const rp_verdict *verdict, size_t index)
{
    const rp_finding *finding = &verdict->findings.items[index];
    const char *check = rp_check_names[finding->check],
               *element = finding->check == RP_CHECK_FORM ? "error" : "failure";
    open_case(text, verdict);
    rp_text_printf(text, "%zu. %s, line %zu\">\n      <%s type=\"%s\" message=\"", index + 1, check,
                   finding->line, element, check);
    rp_escape_xml(text, rp_text_string(&finding->message));
    rp_text_add(text, "\">");
    add_account(text, finding);
    rp_text_printf(text, "</%s>\n    </testcase>\n", element);
}

static bool fails(const rp_finding *finding, bool strict)
{
    return strict || !rp_check_is_warning(finding->check);
}

static void add_counts(rp_text *text, rp_test_counts counts)
{
    rp_text_printf(text, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", counts.tests, counts.failures,
                   counts.errors);
}

static void add_remarks(rp_text *text, const rp_verdict *verdict, bool strict)
{
    rp_text_add(text, "    <system-out>");
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const rp_finding *finding = &verdict->findings.items[i];
        if (fails(finding, strict))
            continue;
        rp_text_printf(text, "warning: %s: ", rp_check_names[finding->check]);
        add_account(text, finding);
        rp_text_add_char(text, '\n');
    }
    rp_verdict_tell(text, verdict, "\n");
    rp_text_add(text, "</system-out>\n");
}

rp_test_counts rp_report_junit(rp_text *text, const rp_verdict *verdict, bool strict)
{
    size_t failing = verdict->errors + (strict ? verdict->warnings : 0);
    bool is_unusable = rp_findings_have(&verdict->findings, RP_CHECK_FORM);
    rp_test_counts counts = {failing ? failing : 1, is_unusable ? 0 : failing, is_unusable ? failing : 0};
    rp_text_add(text, "  <testsuite name=\"");
    rp_escape_xml(text, verdict->name);
    add_counts(text, counts);
    for (size_t i = 0; i < verdict->findings.count; i++) {
        if (fails(&verdict->findings.items[i], strict))
            add_failure(text, verdict, i);
    }
    if (failing == 0) {
        open_case(text, verdict);
        rp_text_add(text, "valid\"/>\n");
    }
    add_remarks(text, verdict, strict);
    rp_text_add(text, "  </testsuite>\n");
    return counts;
}

void rp_report_junit_opening(rp_text *text, rp_test_counts all)
{
    rp_text_add(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rp-validate");
    add_counts(text, all);
}

void rp_report_junit_closing(rp_text *text)
{
    rp_text_add(text, "</testsuites>\n");
}
