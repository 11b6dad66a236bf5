/* audacity_read.c - label text: START, END and TEXT with tabs between them, in seconds. */
#include "base/names.h"
#include "base/number.h"
#include "charts/csv.h"
#include "charts/intake.h"
#include "charts/lines.h"
#include "charts/row.h"

#include <stdio.h>
#include <string.h>

enum { START, END, TEXT, FIELDS };

/* The length of the number that a line opens with, and of the separator after it; 0 if there is none. */
static size_t number_length(const char *line, char separator)
{
    const char *at = line + strspn(line, " \"");
    bool may_have_comma = separator != ',' || (at > line && at[-1] == '"');
    size_t length = strspn(at, may_have_comma ? "0123456789.-+eE," : "0123456789.-+eE");
    at += length + strspn(at + length, " \"");
    return length && *at == separator ? (size_t)(at + 1 - line) : 0;
}

/* A typed list may have the same separators, but goes on with a type or a colour. */
static bool starts_with_own_word(const char *text, const rp_level *level)
{
    text += strspn(text, " \"");
    size_t length = strcspn(text, " \t\r\n\";,");
    char word[64];
    snprintf(word, sizeof word, "%.*s", length < sizeof word ? (int)length : (int)sizeof word, text);
    return *word && *word != '#' && !rp_known_type(level, word) && rp_names_find(rp_color_names, word) < 0;
}

/* A semicolon or a comma if the line is a label that a spreadsheet saved with one, and otherwise 0.
 * In `1,5,intro` the first comma may mark decimals. */
static char sheet_separator(const char *line, const rp_level *level)
{
    for (const char *separator = ";,"; *separator; separator++) {
        size_t start = number_length(line, *separator), end = number_length(line + start, *separator);
        bool is_plain = *separator == ';' || strcspn(line, ".\"") < start + end;
        if (start && end && is_plain && starts_with_own_word(line + start + end, level))
            return *separator;
    }
    return 0;
}

static const char *first_label(const char *text)
{
    while (*text && !strchr("0123456789-", text[strspn(text, " \"")]))
        text = rp_line_after(text);
    return text;
}

bool rp_audacity_recognize(const char *text, const rp_level *level, rp_error *err)
{
    rp_header header;
    if (!rp_header_find(&header, text, err) || header.start)
        return false;
    text = first_label(text);
    size_t start = number_length(text, '\t');
    return start ? starts_with_own_word(text + start, level) : sheet_separator(text, level) != 0;
}

static bool read_label(rp_intake *intake, const char *const *fields, size_t count, rp_error *err)
{
    double start_s, end_s;
    if (!rp_number_parse_decimal_comma(fields[START], &start_s, err))
        return rp_fail_in(err, "the start");
    if (count == 1)
        return rp_fail(err, "has only a start, expected a tab, an end, a tab and the text");
    const char *text = fields[TEXT];
    if (!rp_number_parse_decimal_comma(fields[END], &end_s, err)) {
        if (*text)
            return rp_fail_in(err, "the end");
        text = fields[END];
        end_s = start_s;
    }
    if (end_s < start_s)
        return rp_fail(err, "the end, %s, is before the start, %s", rp_shortest(end_s).text,
                       rp_shortest(start_s).text);
    return rp_intake_add(intake, rp_caption_parse(text), RP_ANCHOR_TIME, start_s, end_s, err);
}

/* Audacity itself never quotes, so a quote in its text is the user's. */
static bool read_line(rp_intake *intake, char *line, size_t number, char separator, rp_error *err)
{
    rp_csv csv = {.rest = line, .rest_line = number, .separator = separator};
    const char *fields[FIELDS] = {"", "", ""};
    size_t count;
    bool ok = true;
    if (separator == '\t' && *line != '"') {
        char *parts[FIELDS];
        count = rp_split(line, '\t', parts, FIELDS);
        for (size_t i = 0; i < count; i++)
            fields[i] = rp_trim(parts[i]);
    } else {
        ok = rp_csv_read_row(&csv, err);
        count = ok ? rp_csv_filled_count(&csv) : 0;
        for (size_t i = 0; i < count && i < FIELDS; i++)
            fields[i] = rp_csv_cell(&csv, i);
    }
    if (count > FIELDS)
        ok = rp_fail(err, "line %zu has %zu cells, expected a start, an end and the text", number, count);
    ok = ok && (read_label(intake, fields, count, err) || rp_fail_in(err, "line %zu", number));
    rp_csv_clear(&csv);
    return ok;
}

/* A label whose start is spoilt still has its end. */
static bool is_title(const char *line, char separator)
{
    const char *second = strchr(line, separator);
    return !strchr("0123456789.,-+", line[*line == '"']) && !(second && number_length(second + 1, separator));
}

bool rp_audacity_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    char *text = content->bytes;
    const char found = sheet_separator(first_label(text), intake->level), separator = found ? found : '\t';
    const char blanks[] = {' ', '"', separator, '\0'};
    rp_lines lines = {.rest = text};
    size_t titles = 0, frequency_ranges = 0;
    for (char *line; (line = rp_lines_next(&lines));) {
        line += strspn(line, " ");
        if (!line[strspn(line, blanks)] || rp_line_is_comment(line))
            continue;
        if (line[*line == '"'] == '\\')
            frequency_ranges++;
        else if (!intake->found.events.count && is_title(line, separator))
            titles++;
        else if (!read_line(intake, line, lines.number, separator, err))
            return false;
    }
    rp_remarks_count(intake->remarks, "left out", titles, "line", "above the first label");
    rp_remarks_count(intake->remarks, "left out", frequency_ranges, "frequency range", "");
    return intake->found.events.count || !titles ||
           rp_fail(err, "has no label, expected a start, a tab, an end, a tab and the text on each line");
}
