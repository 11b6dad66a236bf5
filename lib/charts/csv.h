/* csv.h - the rows and cells of CSV, with its quoting. Private. */
#ifndef RP_CHARTS_CSV_H
#define RP_CHARTS_CSV_H

#include "base/text.h"

#define RP_MAX_COLUMNS 16384

/* Set the first three members and zero the rest. */
typedef struct rp_csv {
    const char *rest; /* borrowed */
    size_t rest_line;
    char separator; /* a space stands for any run of blanks */

    size_t line;  /* where the row last read starts */
    bool is_open; /* no line break ended it */
    rp_text text; /* its cells, each with a NUL */
    struct {
        size_t *items;
        size_t count, capacity;
    } cells;
} rp_csv;

/* Reads the next row, which has one cell at least. Messages give the line. */
bool rp_csv_read_row(rp_csv *csv, rp_error *err);
/* Unquoted, or else trimmed. "" past the end of the row. */
const char *rp_csv_cell(const rp_csv *csv, size_t index);
/* How many cells the row has up to its last that is not empty. */
size_t rp_csv_filled_count(const rp_csv *csv);
void rp_csv_clear(rp_csv *csv);

bool rp_csv_looks_like_formula(const char *string);
/* Appends a cell that a spreadsheet takes as text: an apostrophe goes before what would be a formula. */
void rp_csv_add_text(rp_text *text, const char *string);
/* The cell without such an apostrophe. */
const char *rp_csv_unguarded(const char *cell);

#endif
