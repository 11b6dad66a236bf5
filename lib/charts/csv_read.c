/* csv_read.c - a spreadsheet's table: finds its header row, its separator and its decimal mark. */
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "charts/csv.h"
#include "charts/lines.h"
#include "charts/placing.h"
#include "charts/revision.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_TITLE_LINES = 100 };
static const char DIGITS[] = "0123456789";

/* What a heading means. Its name is compared without case, blanks or punctuation. */
typedef struct heading {
    const char *name;
    rp_column column;
    const char *unit; /* NULL, or what its numbers are: "s", "ms" or "b" */
} heading;

static const heading HEADINGS[] = {
    {"beat", RP_COLUMN_BEAT, NULL},
    {"beats", RP_COLUMN_BEAT, NULL},
    {"startbeat", RP_COLUMN_BEAT, NULL},
    {"barbeat", RP_COLUMN_BEAT, NULL},
    {"time", RP_COLUMN_TIME, NULL},
    {"starttime", RP_COLUMN_TIME, NULL},
    {"seconds", RP_COLUMN_TIME, NULL},
    {"ms", RP_COLUMN_TIME, "ms"},
    {"milliseconds", RP_COLUMN_TIME, "ms"},
    {"x", RP_COLUMN_X, NULL},
    {"position", RP_COLUMN_POSITION, NULL},
    {"at", RP_COLUMN_POSITION, NULL},
    {"start", RP_COLUMN_START, NULL},
    {"endbeat", RP_COLUMN_END_BEAT, NULL},
    {"endtime", RP_COLUMN_END_TIME, NULL},
    {"endx", RP_COLUMN_END_X, NULL},
    {"end", RP_COLUMN_END, NULL},
    {"duration", RP_COLUMN_DURATION, NULL},
    {"length", RP_COLUMN_LENGTH, NULL},
    {"bar", RP_COLUMN_BAR, NULL},
    {"measure", RP_COLUMN_BAR, NULL},
    {"id", RP_COLUMN_ID, NULL},
    {"type", RP_COLUMN_TYPE, NULL},
    {"kind", RP_COLUMN_TYPE, NULL},
    {"event", RP_COLUMN_TYPE, NULL},
    {"color", RP_COLUMN_COLOR, NULL},
    {"colour", RP_COLUMN_COLOR, NULL},
    {"label", RP_COLUMN_LABEL, NULL},
    {"name", RP_COLUMN_LABEL, NULL},
    {"text", RP_COLUMN_LABEL, NULL},
    {"anchor", RP_COLUMN_ANCHOR, NULL},
    {"members", RP_COLUMN_MEMBERS, NULL},
    {"startbeats", RP_COLUMN_BEAT, NULL},
    {"endbeats", RP_COLUMN_END_BEAT, NULL},
    {"startbar", RP_COLUMN_BAR, NULL},
    {"endbar", RP_COLUMN_END_BAR, NULL},
    {"rpexported", RP_COLUMN_EXPORTED, NULL},
};

/* Endings of a heading, as in "Time (ms)". */
static const char *const UNITS[][2] = {{"s", "s"},   {"sec", "s"},           {"secs", "s"}, {"seconds", "s"},
                                       {"ms", "ms"}, {"milliseconds", "ms"}, {"beats", "b"}};

typedef struct sheet {
    rp_rows *rows;
    rp_csv names, csv;     /* the header row, and the row in hand */
    heading *headings;     /* for each of the names; unknown ones have no name */
    rp_revision *revision; /* for a table from rp-export that goes into a level; or NULL */
    bool is_export, has_decimal_commas, has_decimal_points, starts_in_ms;
    char numbers[RP_COLUMN_ID][RP_NUMBER_BYTES];
    char bar_above[RP_NUMBER_BYTES];
    size_t inherited_bars, comments, first_comment_line;
} sheet;

/* Whether a last s is part of a word, as in "Lengths", unlike that of "Length (s)" or "lengthS". */
static bool is_plural(const char *cell)
{
    size_t length = strlen(cell);
    if (length < 2 || tolower((unsigned char)cell[length - 1]) != 's')
        return false;
    unsigned char before = (unsigned char)cell[length - 2];
    return cell[length - 1] == 's' ? isalpha(before) : isupper(before);
}

static bool is_in(heading found, const char *unit)
{
    return found.unit && strcmp(found.unit, unit) == 0;
}

static heading heading_of(const char *cell)
{
    char name[32];
    size_t length = 0;
    bool may_be_plural = is_plural(cell);
    for (; *cell && length < sizeof name - 1; cell++)
        if (isalnum((unsigned char)*cell) || (unsigned char)*cell > 127)
            name[length++] = (char)tolower((unsigned char)*cell);
    name[length] = '\0';
    for (size_t i = 0; i < RP_COUNT(HEADINGS); i++)
        if (strcmp(name, HEADINGS[i].name) == 0)
            return HEADINGS[i];
    for (size_t i = 0; i < RP_COUNT(HEADINGS); i++) {
        size_t stem = strlen(HEADINGS[i].name);
        if (HEADINGS[i].column >= RP_COLUMN_ID || strncmp(name, HEADINGS[i].name, stem) != 0)
            continue;
        if (may_be_plural && strcmp(name + stem, "s") == 0)
            return HEADINGS[i];
        for (size_t u = 0; HEADINGS[i].column < RP_COLUMN_BAR && u < RP_COUNT(UNITS); u++)
            if (strcmp(name + stem, UNITS[u][0]) == 0)
                return (heading){HEADINGS[i].name, HEADINGS[i].column, UNITS[u][1]};
    }
    return (heading){0};
}

/* How many headings we know in the row, or 0 if it cannot be the header. */
static size_t header_score(const rp_csv *csv)
{
    size_t known = 0, count = rp_csv_filled_count(csv);
    bool has_position = false;
    for (size_t i = 0; i < count; i++) {
        const char *cell = rp_csv_cell(csv, i);
        heading found = heading_of(cell);
        if (i == 0 && (isdigit((unsigned char)*cell) || (*cell == '#' && cell[1])))
            return 0;
        known += found.name != NULL;
        has_position |= found.name && found.column <= RP_COLUMN_START;
    }
    bool is_prose = csv->separator == ' ' && known < count;
    return has_position && !is_prose ? known : 0;
}

bool rp_header_find(rp_header *header, const char *text, rp_error *err)
{
    *header = (rp_header){0};
    rp_csv csv = {0};
    rp_error fault = {0};
    size_t best = 0;
    for (size_t line = 1; *text && line <= MOST_TITLE_LINES; line++, text = rp_line_after(text)) {
        if (header->start && strcspn(text, DIGITS) < strcspn(text, "\r\n"))
            break; /* the data has begun */
        for (const char *separator = ",;\t| "; *separator; separator++) {
            if (*separator == ' ' && header->start == text)
                break; /* its blanks are inside its headings */
            csv.rest = text;
            csv.separator = *separator;
            size_t score = rp_csv_read_row(&csv, &fault) ? header_score(&csv) : 0;
            if (fault.out_of_memory) {
                rp_csv_clear(&csv);
                return rp_fail_memory(err);
            }
            if (score > best) {
                best = score;
                *header = (rp_header){text, line, *separator};
            }
        }
    }
    rp_csv_clear(&csv);
    return true;
}

/* A column that is not understood goes into props, so a slip would leave the one that was meant unset. */
static bool check_spelling(const sheet *s, const char *const *seen, rp_error *err)
{
    for (size_t i = 0; i < s->names.cells.count; i++) {
        const char *name = rp_csv_cell(&s->names, i);
        rp_spelling spelling = rp_spelling_of(name);
        for (int column = 0; !s->headings[i].name && column < RP_COLUMN_EXPORTED; column++)
            if (!seen[column] && rp_spelling_slips(&spelling, rp_column_names[column]) >= 0)
                return rp_fail(err,
                               "line %zu: there is no column \"%.60s\"; did you mean %s? If it is your own, "
                               "start its name with x-",
                               s->names.line, name, rp_column_names[column]);
    }
    return true;
}

static bool read_headings(sheet *s, rp_error *err)
{
    if (!rp_csv_read_row(&s->names, err) ||
        !(s->headings = rp_alloc(s->names.cells.count, sizeof *s->headings, err)))
        return false;
    const char *seen[RP_COLUMN_COUNT] = {0};
    for (size_t i = 0; i < s->names.cells.count; i++) {
        const char *name = rp_csv_cell(&s->names, i);
        heading found = s->headings[i] = heading_of(name);
        if (found.name && seen[found.column])
            return rp_fail(err, "line %zu: the columns \"%.60s\" and \"%.60s\" mean the same: rename one",
                           s->names.line, seen[found.column], name);
        s->starts_in_ms |= found.column <= RP_COLUMN_START && is_in(found, "ms");
        if (found.name)
            seen[found.column] = name;
        else if (*name)
            rp_remarks_add(s->rows->remarks, "the column \"%.60s\" means nothing here: it goes into props",
                           name);
    }
    s->is_export = seen[RP_COLUMN_EXPORTED] || (seen[RP_COLUMN_ANCHOR] && seen[RP_COLUMN_MEMBERS]);
    /* A lone column is parted by nothing, so its commas mark decimals. */
    if (s->names.cells.count == 1)
        s->names.separator = '\t';
    bool has_stamps = seen[RP_COLUMN_EXPORTED] != NULL;
    bool is_revised = !s->rows->stands_alone && seen[RP_COLUMN_ID] && s->is_export;
    return check_spelling(s, seen, err) &&
           (!is_revised || (s->revision = rp_revision_new(s->rows, has_stamps, err)));
}

static bool holds_number(const sheet *s, size_t index)
{
    return s->headings[index].name && s->headings[index].column < RP_COLUMN_ID;
}

/* In a column of text, "#2 chorus" is a name. */
static bool is_comment(const sheet *s, const char *line)
{
    return rp_line_is_comment(line) && (holds_number(s, 0) || !isdigit((unsigned char)line[1]));
}

/* Steps to the next row that holds data. At the end, the row has no cells. */
static bool next_row(sheet *s, rp_error *err)
{
    rp_csv *csv = &s->csv;
    while (*csv->rest) {
        if (is_comment(s, csv->rest)) {
            if (!s->comments++)
                s->first_comment_line = csv->rest_line;
            csv->rest = rp_line_after(csv->rest);
            csv->rest_line++;
        } else if (!rp_csv_read_row(csv, err)) {
            return false;
        } else if (rp_csv_filled_count(csv)) {
            return true;
        }
    }
    csv->cells.count = 0;
    return true;
}

static void rewind_rows(sheet *s)
{
    s->csv.rest = s->names.rest;
    s->csv.rest_line = s->names.rest_line;
    s->csv.separator = s->names.separator;
    s->comments = 0;
}

/* Whether the mark is there, and cannot be one that groups thousands, as in 1,500. */
static bool marks_decimals(const char *number, char mark)
{
    number += strspn(number, "+-xX");
    const char *at = strchr(number, mark);
    return at && (*number == '0' || at == number || at - number > 3 || strspn(at + 1, DIGITS) != 3);
}

static bool find_decimal_marks(sheet *s, rp_error *err)
{
    rewind_rows(s);
    bool ok;
    while ((ok = next_row(s, err)) && s->csv.cells.count) {
        for (size_t i = 0; i < s->names.cells.count && i < s->csv.cells.count; i++) {
            s->has_decimal_commas |= holds_number(s, i) && marks_decimals(rp_csv_cell(&s->csv, i), ',');
            s->has_decimal_points |= holds_number(s, i) && marks_decimals(rp_csv_cell(&s->csv, i), '.');
        }
    }
    /* rp-export writes points, and a spreadsheet may save them all as commas. */
    s->has_decimal_points |= s->is_export && !s->has_decimal_commas;
    return ok;
}

/* Whether 1.500 may well be 1500 in this column. Semicolons come from lands that write it so. */
static bool may_group_by_points(const sheet *s, heading found)
{
    bool is_time = found.column == RP_COLUMN_TIME || found.column == RP_COLUMN_END_TIME;
    if (is_in(found, "s") || (is_time && !found.unit && !s->starts_in_ms))
        return false;
    bool is_often_large = found.column == RP_COLUMN_X || found.column == RP_COLUMN_END_X || s->starts_in_ms ||
                          is_in(found, "ms");
    return is_often_large ? s->csv.separator != ',' : s->csv.separator == ';';
}

/* Spells a number with a decimal point and with the unit that its heading gives. */
static bool spell_number(const sheet *s, const char *cell, heading found, char *number, rp_error *err)
{
    if (strlen(cell) > RP_NUMBER_BYTES - 8)
        return rp_fail(err, "\"%.60s\", expected a number", cell);
    if (s->has_decimal_commas && !s->has_decimal_points && strchr(cell, '.'))
        return rp_fail(err,
                       "\"%s\" among decimal commas, so the point may mark decimals or thousands: "
                       "save the sheet without grouping thousands",
                       cell);
    if (!s->has_decimal_points && strchr(cell, '.') && may_group_by_points(s, found))
        return rp_fail(err,
                       "\"%s\", in which the point may mark decimals or thousands: "
                       "save the sheet without grouping thousands, or with four decimals",
                       cell);
    snprintf(number, RP_NUMBER_BYTES, "%s", cell);
    char *comma = strchr(number, ',');
    if (comma && (s->has_decimal_commas || s->csv.separator == ';') && !s->has_decimal_points)
        *comma = '.';
    char *point = strchr(number, '.'); /* pandas writes bar 3 as 3.0 */
    if (found.column >= RP_COLUMN_BAR && point && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
    if (!found.unit || !*cell || strpbrk(cell, "sSbBxX"))
        return true;
    if (!is_in(found, "ms")) {
        number[strlen(cell)] = *found.unit;
        number[strlen(cell) + 1] = '\0';
        return true;
    }
    double milliseconds;
    if (!rp_number_parse(number, &milliseconds, err))
        return false;
    snprintf(number, RP_NUMBER_BYTES, "%ss", rp_shortest(milliseconds / 1000).text);
    return true;
}

/* Of merged cells, a spreadsheet saves the first and leaves the others empty. */
static bool inherit_bar(sheet *s, rp_row *row, rp_error *err)
{
    const char *bar = row->cells[RP_COLUMN_BAR], *beat = row->cells[RP_COLUMN_BEAT];
    if (bar && *bar)
        snprintf(s->bar_above, sizeof s->bar_above, "%s", bar);
    if (!bar || *bar || !beat || !rp_is_bare_beat(beat))
        return true;
    row->cells[RP_COLUMN_BAR] = s->bar_above;
    s->inherited_bars++;
    return *s->bar_above || rp_fail(err, "line %zu: bar is empty, and no row above gives one", row->line);
}

static bool check_width(const sheet *s, size_t previous_count, rp_error *err)
{
    size_t width = s->names.cells.count, count = s->csv.cells.count;
    if (rp_csv_filled_count(&s->csv) > width)
        return rp_fail(err,
                       "line %zu has %zu cells, but the header has %zu: put a cell in quotes if it holds "
                       "the separator, as a decimal comma may",
                       s->csv.line, count, width);
    if (s->csv.is_open && count < width && previous_count == width)
        return rp_fail(err,
                       "line %zu ends the file after %zu of %zu cells: if it is not cut short, end the line",
                       s->csv.line, count, width);
    return true;
}

static bool fill_row(sheet *s, rp_row *row, rp_error *err)
{
    *row = (rp_row){.line = s->csv.line, .starts_in_ms = s->starts_in_ms};
    for (size_t i = 0; i < s->names.cells.count; i++) {
        const char *cell = rp_csv_cell(&s->csv, i);
        heading found = s->headings[i];
        if (holds_number(s, i) && !spell_number(s, cell, found, s->numbers[found.column], err))
            return rp_fail_in(err, "line %zu: %s", row->line, rp_column_names[found.column]);
        if (found.name)
            row->cells[found.column] = holds_number(s, i) ? s->numbers[found.column] : rp_csv_unguarded(cell);
    }
    return true;
}

static bool survey_row(sheet *s, rp_error *err)
{
    rp_row row;
    return fill_row(s, &row, err) &&
           (rp_revision_survey(s->revision, &row, err) || rp_fail_in(err, "line %zu", row.line));
}

static bool read_row(sheet *s, rp_error *err)
{
    rp_row row;
    bool is_left_out = false;
    if (!fill_row(s, &row, err) || !inherit_bar(s, &row, err))
        return false;
    if (s->revision && !rp_revision_reduce(s->revision, &row, &is_left_out, err))
        return rp_fail_in(err, "line %zu", row.line);
    if (is_left_out)
        return true;
    if (!rp_rows_add(s->rows, &row, err))
        return false;
    rp_event *event = &s->rows->events->items[s->rows->events->count - 1];
    for (size_t i = 0; i < s->names.cells.count; i++) {
        const char *name = rp_csv_cell(&s->names, i), *cell = rp_csv_cell(&s->csv, i);
        if (!s->headings[i].name && *name && *cell &&
            !rp_event_set_prop(event, name, rp_value_of_text(rp_csv_unguarded(cell)), err))
            return false;
    }
    return true;
}

static bool visit_rows(sheet *s, bool (*visit)(sheet *, rp_error *), rp_error *err)
{
    rewind_rows(s);
    for (size_t previous_count = 0; next_row(s, err); previous_count = s->csv.cells.count) {
        if (!s->csv.cells.count)
            return true;
        if (!check_width(s, previous_count, err) || !visit(s, err))
            return false;
    }
    return false;
}

bool rp_sheet_read(rp_rows *rows, const rp_header *header, rp_error *err)
{
    sheet s = {.rows = rows};
    s.names = (rp_csv){.rest = header->start, .rest_line = header->line, .separator = header->separator};
    if (header->line > 1)
        rp_remarks_add(rows->remarks, "took line %zu as the header, and left out what is above it",
                       header->line);
    bool ok = read_headings(&s, err) && find_decimal_marks(&s, err) &&
              (!s.revision || visit_rows(&s, survey_row, err)) && visit_rows(&s, read_row, err) &&
              (!s.revision || rp_revision_finish(s.revision, err));
    rp_remarks_count(rows->remarks, "gave", s.inherited_bars, "row", "with no bar the bar above");
    if (s.comments)
        rp_remarks_add(rows->remarks,
                       "took %zu of the rows for comments, first on line %zu: put a cell that starts with # "
                       "in quotes to keep it",
                       s.comments, s.first_comment_line);
    rp_csv_clear(&s.names);
    rp_csv_clear(&s.csv);
    free(s.headings);
    rp_revision_free(s.revision);
    return ok;
}
