#include "charts/csv.h"

#include "base/memory.h"
#include "charts/lines.h"

#include <string.h>

static bool is_padding(const rp_csv *csv, char byte)
{
    return byte == ' ' || (byte == '\t' && csv->separator != '\t');
}

static bool ends_line(char byte)
{
    return !byte || byte == '\r' || byte == '\n';
}

static bool separates(const rp_csv *csv, char byte)
{
    return csv->separator == ' ' ? is_padding(csv, byte) : byte == csv->separator;
}

static void skip_padding(rp_csv *csv)
{
    while (is_padding(csv, *csv->rest))
        csv->rest++;
}

static bool read_quoted(rp_csv *csv, rp_error *err)
{
    size_t first_line = csv->rest_line;
    const char *at = csv->rest + 1;
    for (; *at != '"' || at[1] == '"'; at++) {
        if (!*at)
            return rp_fail(err, "line %zu opens a quote that is never closed: is the file cut short?",
                           first_line);
        at += *at == '"';
        csv->rest_line += rp_line_break_length(at) == 1;
        rp_text_add_char(&csv->text, *at);
    }
    csv->rest = at + 1;
    if (csv->separator != ' ')
        skip_padding(csv);
    return ends_line(*csv->rest) || separates(csv, *csv->rest) ||
           rp_fail(err, "line %zu has text after a closing quote: write a quote inside a cell as \"\"",
                   csv->rest_line);
}

static void read_bare(rp_csv *csv)
{
    const char *start = csv->rest;
    while (!ends_line(*csv->rest) && !separates(csv, *csv->rest))
        csv->rest++;
    const char *end = csv->rest;
    while (end > start && is_padding(csv, end[-1]))
        end--;
    rp_text_add_bytes(&csv->text, start, (size_t)(end - start));
}

static bool read_cell(rp_csv *csv, rp_error *err)
{
    if (csv->cells.count == RP_MAX_COLUMNS)
        return rp_fail(err, "line %zu has over %d cells, the limit", csv->line, RP_MAX_COLUMNS);
    if (!RP_APPEND(&csv->cells, csv->text.length, err))
        return false;
    skip_padding(csv);
    if (*csv->rest != '"')
        read_bare(csv);
    else if (!read_quoted(csv, err))
        return false;
    rp_text_add_char(&csv->text, '\0');
    return rp_text_ok(&csv->text, err);
}

bool rp_csv_read_row(rp_csv *csv, rp_error *err)
{
    csv->line = csv->rest_line;
    csv->cells.count = 0;
    rp_text_truncate(&csv->text, 0);
    while (read_cell(csv, err)) {
        if (ends_line(*csv->rest)) {
            csv->is_open = !*csv->rest;
            csv->rest += rp_line_break_length(csv->rest);
            csv->rest_line++;
            return true;
        }
        csv->rest++;
    }
    return false;
}

const char *rp_csv_cell(const rp_csv *csv, size_t index)
{
    return index < csv->cells.count ? csv->text.bytes + csv->cells.items[index] : "";
}

size_t rp_csv_filled_count(const rp_csv *csv)
{
    size_t count = csv->cells.count;
    while (count && !*rp_csv_cell(csv, count - 1))
        count--;
    return count;
}

void rp_csv_clear(rp_csv *csv)
{
    rp_text_clear(&csv->text);
    free(csv->cells.items);
    *csv = (rp_csv){0};
}

/* Apostrophes before it count too, so that guarding can be undone. */
bool rp_csv_looks_like_formula(const char *string)
{
    string += strspn(string, "'");
    return *string && strchr("=+-@\t\r", *string);
}

static void add_in_quotes(rp_text *text, const char *prefix, const char *string)
{
    rp_text_printf(text, "\"%s", prefix);
    for (; *string; string++) {
        if (*string == '"')
            rp_text_add_char(text, '"');
        rp_text_add_char(text, *string);
    }
    rp_text_add_char(text, '"');
}

void rp_csv_add_text(rp_text *text, const char *string)
{
    if (rp_csv_looks_like_formula(string))
        add_in_quotes(text, "'", string);
    else if (strpbrk(string, "\",;#| \t\r\n"))
        add_in_quotes(text, "", string);
    else
        rp_text_add(text, string);
}

const char *rp_csv_unguarded(const char *cell)
{
    return cell + (*cell == '\'' && rp_csv_looks_like_formula(cell));
}
