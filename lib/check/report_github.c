/* ::error file=FILE,line=N,title=CHECK::MESSAGE, as GitHub Actions reads from a step's output. */
#include "check/report.h"

#include "base/escape.h"
#include "base/memory.h"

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

static int compare_annotations(const void *a, const void *b)
{
    const rp_annotation *p = a, *q = b;
    const size_t keys[][2] = {{rp_check_is_warning(p->check), rp_check_is_warning(q->check)},
                              {p->turn, q->turn},
                              {p->check, q->check},
                              {p->level, q->level}};
    for (size_t i = 0; i < RP_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* The first finding of each check comes before the second of any. Checks that find causes come first. */
static void take_turns(rp_annotations *own)
{
    size_t seen[RP_CHECK_COUNT] = {0}, turns[2] = {0};
    for (size_t i = 0; i < own->count; i++)
        own->items[i].turn = seen[own->items[i].check]++;
    rp_sort(own->items, own->count, sizeof *own->items, compare_annotations);
    for (size_t i = 0; i < own->count; i++)
        own->items[i].turn = turns[rp_check_is_warning(own->items[i].check)]++;
}

bool rp_report_github(rp_text *text, rp_annotations *annotations, const rp_verdict *verdict, bool strict,
                      rp_error *err)
{
    const char *file = strncmp(verdict->name, "./", 2) == 0 ? verdict->name + 2 : verdict->name;
    rp_text raw = {0};
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const rp_finding *finding = &verdict->findings.items[i];
        size_t start = text->length;
        rp_text_printf(text, "::%s file=", strict ? "error" : rp_finding_severity(finding));
        escape_lines(text, file, "%\n:,");
        rp_text_printf(text, ",line=%zu,title=%s::", finding->line, rp_check_names[finding->check]);
        rp_finding_tell(&raw, finding);
        rp_finding_tell_fixes(&raw, finding);
        rp_report_add_escaped(text, &raw, escape_message);
        rp_text_add_char(text, '\n');
        if (!RP_APPEND(annotations,
                       ((rp_annotation){finding->check, .start = start, .length = text->length - start}),
                       err))
            return false;
    }
    take_turns(annotations);
    return true;
}

void rp_report_github_in_order(rp_text *text, rp_annotations *all)
{
    rp_sort(all->items, all->count, sizeof *all->items, compare_annotations);
    for (size_t i = 0; i < all->count; i++)
        rp_text_add_bytes(text, all->items[i].lines + all->items[i].start, all->items[i].length);
}

/* Indented lines are code to Markdown, whatever they hold. */
void rp_report_github_summary(rp_text *text, const char *report, size_t room)
{
    static const char heading[] = "\n### rp-validate\n\n", indent[] = "    ",
                      ending[] = "\nThe rest is in the log: a summary holds no more.\n";
    if (room < sizeof heading + sizeof ending)
        return;
    rp_text_add(text, heading);
    for (size_t length; *report; report += length) {
        length = strcspn(report, "\n");
        length += report[length] != '\0';
        if (text->length + sizeof indent + length + sizeof ending > room)
            break;
        rp_text_add(text, indent);
        rp_text_add_bytes(text, report, length);
    }
    rp_text_add(text, *report ? ending : "");
}
