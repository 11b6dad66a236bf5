/* reaper_read.c - the list that Reaper's Region/Marker Manager exports. Places are as its ruler showed them.
 */
#include "base/number.h"
#include "charts/csv.h"
#include "charts/intake.h"
#include "charts/lines.h"
#include "charts/placing.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_TITLE_LINES = 10, LONGEST_PLAIN_S = 4 * 3600 };
typedef enum column { NUMBER, NAME, START, END, LENGTH, COLOR, COLUMNS } column;
static const char *const HEADINGS[COLUMNS] = {"#", "Name", "Start", "End", "Length", "Color"};

typedef struct list {
    rp_csv csv;
    size_t cells[COLUMNS]; /* where each column is; past the row if it is absent */
} list;

static bool is_header(list *l)
{
    for (int c = 0; c < COLUMNS; c++) {
        l->cells[c] = RP_MAX_COLUMNS;
        for (size_t i = 0; i < l->csv.cells.count; i++)
            l->cells[c] = strcasecmp(rp_csv_cell(&l->csv, i), HEADINGS[c]) == 0 ? i : l->cells[c];
    }
    size_t known = 0;
    for (int c = 0; c < COLOR; c++)
        known += l->cells[c] < RP_MAX_COLUMNS;
    return l->cells[NUMBER] < RP_MAX_COLUMNS && l->cells[START] < RP_MAX_COLUMNS && known >= COLOR - 1;
}

/* Reads up to the first row. The caller clears l->csv. */
static bool find_header(list *l, const char *text, rp_error *err)
{
    for (size_t line = 1; *text && line <= MOST_TITLE_LINES; line++, text = rp_line_after(text)) {
        for (const char *separator = ",;\t|"; *separator && !err->out_of_memory; separator++) {
            l->csv.rest = text;
            l->csv.rest_line = line;
            l->csv.separator = *separator;
            if (rp_csv_read_row(&l->csv, err) && is_header(l))
                return true;
        }
    }
    return false;
}

static const char *cell(const list *l, column c)
{
    return rp_csv_cell(&l->csv, l->cells[c]);
}

/* A table of one's own may number its rows too, but not as M1 and R1. */
bool rp_reaper_recognize(const char *text, const rp_level *level, rp_error *err)
{
    (void)level;
    list l = {0};
    bool is_list = find_header(&l, text, err);
    do
        is_list = is_list && rp_csv_read_row(&l.csv, err);
    while (is_list && *l.csv.rest && !rp_csv_filled_count(&l.csv));
    is_list = is_list && (!rp_csv_filled_count(&l.csv) || fnmatch("[MRmr][0-9]*", cell(&l, NUMBER), 0) == 0);
    rp_csv_clear(&l.csv);
    return is_list;
}

/* 9.1.50 is bar 9, beat 1 and fifty hundredths. */
static bool read_place(const rp_level *level, const char *text, rp_position *place, rp_error *err)
{
    const char *first = strchr(text, '.'), *colon = strchr(text, ':');
    char spelt[64];
    if (first && strchr(first + 1, '.') && !colon) {
        snprintf(spelt, sizeof spelt, "%.*s:%s", (int)(first - text), text, first + 1);
        if (!level->tempo.count)
            return rp_fail(err,
                           "\"%.60s\" is a bar and beat, and the list holds no tempo: give --bpm, or --into "
                           "a level with one",
                           text);
        return rp_position_parse(level, spelt, RP_ANCHOR_BEAT, place, err);
    }
    snprintf(spelt, sizeof spelt, "%s", text);
    char *comma = strchr(spelt, ',');
    if (comma && !first)
        *comma = '.';
    *place = (rp_position){RP_ANCHOR_TIME, 0};
    return (rp_seconds_parse(spelt, &place->value, err) && (colon || place->value <= LONGEST_PLAIN_S)) ||
           rp_fail(err,
                   "\"%.60s\", expected bars or seconds, not samples or frames: set Reaper's ruler to "
                   "Measures.Beats or Minutes:Seconds, and export again",
                   text);
}

static bool read_marker(rp_intake *intake, const list *l, rp_error *err)
{
    rp_position start, end;
    const char *end_text = *cell(l, END) && strcmp(cell(l, END), "-") != 0 ? cell(l, END) : cell(l, START);
    if (!read_place(intake->level, cell(l, START), &start, err) ||
        !read_place(intake->level, end_text, &end, err))
        return false;
    if (end.coordinate != start.coordinate || end.value < start.value)
        return rp_fail(err, "the end is \"%.60s\", expected a place after the start, in its unit", end_text);
    rp_event *event = rp_intake_add(intake, rp_caption_parse(rp_csv_unguarded(cell(l, NAME))),
                                    start.coordinate, start.value, end.value, err);
    return event &&
           (!*cell(l, COLOR) || rp_event_set_prop(event, "color", rp_value_of_text(cell(l, COLOR)), err));
}

bool rp_reaper_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    list l = {0};
    err->out_of_memory = false;
    bool ok = find_header(&l, content->bytes, err) ||
              (!err->out_of_memory && rp_fail(err, "has no header, expected #,Name,Start,End,Length"));
    size_t others = ok ? rp_csv_filled_count(&l.csv) : 0;
    for (int c = 0; ok && c < COLUMNS; c++)
        others -= l.cells[c] < RP_MAX_COLUMNS;
    rp_remarks_count(intake->remarks, "left out", others, "column", "that Reaper does not write");
    for (size_t width = l.csv.cells.count; ok && *l.csv.rest;) {
        ok = rp_csv_read_row(&l.csv, err);
        size_t filled = ok ? rp_csv_filled_count(&l.csv) : 0;
        if (filled > width)
            ok = rp_fail(err, "line %zu has %zu cells, but the header has %zu", l.csv.line, filled, width);
        else if (filled && !rp_line_is_comment(rp_csv_cell(&l.csv, 0)))
            ok = read_marker(intake, &l, err) || rp_fail_in(err, "line %zu", l.csv.line);
    }
    rp_csv_clear(&l.csv);
    return ok;
}
