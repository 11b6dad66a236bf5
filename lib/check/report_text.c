/* Lines in the manner of a compiler's, which editors can jump to. */
#include "check/report.h"

#include "base/escape.h"

static const char RED[] = "\033[1;31m", YELLOW[] = "\033[1;33m", GREEN[] = "\033[1;32m", PLAIN[] = "\033[0m";

static void add_command(rp_text *text, const char *opening, const char *purpose, const rp_text *command)
{
    if (command->length == 0)
        return;
    rp_text_printf(text, "    %s%s: ", opening, purpose);
    rp_escape_terminal(text, command->bytes);
    rp_text_add_char(text, '\n');
}

static void add_finding(rp_text *text, const rp_verdict *verdict, size_t index, bool with_color)
{
    const rp_finding *finding = &verdict->findings.items[index];
    rp_text raw = {0};
    rp_escape_line_start(text, verdict->name, "./");
    rp_text_printf(text, ":%zu: %s%s: %s:%s ", finding->line,
                   !with_color                           ? ""
                   : rp_check_is_warning(finding->check) ? YELLOW
                                                         : RED,
                   rp_finding_severity(finding), rp_check_names[finding->check], with_color ? PLAIN : "");
    rp_finding_tell(&raw, finding);
    rp_report_add_escaped(text, &raw, rp_escape_terminal);
    rp_text_add_char(text, '\n');
    add_command(text, "fix", "", &finding->fix);
    add_command(text, "or ", finding->alternative_does, &finding->alternative);
}

void rp_report_text(rp_text *text, const rp_verdict *verdict, bool with_color)
{
    for (size_t i = 0; i < verdict->findings.count; i++)
        add_finding(text, verdict, i, with_color);
    rp_text_add(text, !with_color ? "" : verdict->passes ? GREEN : RED);
    rp_escape_line_start(text, verdict->name, "./");
    rp_text_printf(text, ":%s ", with_color ? PLAIN : "");
    rp_verdict_tell(text, verdict, "\n    ");
    rp_text_add_char(text, '\n');
}
