/* ::error file=FILE,line=N,title=CHECK::MESSAGE, as GitHub Actions reads from a step's output. */
#include "check/report.h"

#include "base/escape.h"

#include <string.h>

static void percent_encode(rp_text *text, const char *string, const char *special)
{
    for (; *string; string++) {
        if (strchr(special, *string))
            rp_text_printf(text, "%%%02X", *string);
        else
            rp_text_add_char(text, *string);
    }
}

/* The log is shown as a terminal would show it, so each line is made harmless to one first. */
static void escape_lines(rp_text *text, const char *string, const char *special)
{
    rp_text line = {0}, safe = {0};
    while (*string) {
        size_t length = strcspn(string, "\n");
        rp_text_add_bytes(&line, string, length);
        rp_report_add_escaped(&safe, &line, rp_escape_terminal);
        rp_text_add_bytes(&safe, "\n", string[length] != '\0');
        string += length + (string[length] != '\0');
    }
    percent_encode(text, rp_text_string(&safe), special);
    text->failed |= safe.failed;
    rp_text_clear(&safe);
}

static void escape_message(rp_text *text, const char *string)
{
    escape_lines(text, string, "%\n");
}

void rp_report_github(rp_text *text, const rp_verdict *verdict, bool strict)
{
    const char *file = strncmp(verdict->name, "./", 2) == 0 ? verdict->name + 2 : verdict->name;
    rp_text raw = {0};
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const rp_finding *finding = &verdict->findings.items[i];
        rp_text_printf(text, "::%s file=", strict ? "error" : rp_finding_severity(finding));
        escape_lines(text, file, "%\n:,");
        rp_text_printf(text, ",line=%zu,title=%s::", finding->line, rp_check_names[finding->check]);
        rp_finding_tell(&raw, finding);
        rp_finding_tell_fixes(&raw, finding);
        rp_report_add_escaped(text, &raw, escape_message);
        rp_text_add_char(text, '\n');
    }
}
