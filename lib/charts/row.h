/* row.h - an event as cells of text, which is what a spreadsheet and a typed list both come to. Private. */
#ifndef RP_CHARTS_ROW_H
#define RP_CHARTS_ROW_H

#include "charts/remarks.h"
#include "level/ids.h"
#include "level/level.h"

/* A spreadsheet may show, and so save, only two decimals. */
#define RP_AGREEMENT_S 0.011
#define RP_NUMBER_BYTES 72

typedef enum rp_column {
    /* Each of these two groups opens in the order of rp_anchor. */
    RP_COLUMN_BEAT,
    RP_COLUMN_TIME,
    RP_COLUMN_X,
    RP_COLUMN_POSITION, /* a plain number is a beat */
    RP_COLUMN_START,    /* a plain number could be either a beat or a time */
    RP_COLUMN_END_BEAT,
    RP_COLUMN_END_TIME,
    RP_COLUMN_END_X,
    RP_COLUMN_END,      /* a plain number has the unit of the start */
    RP_COLUMN_DURATION, /* likewise */
    RP_COLUMN_LENGTH,   /* a plain number is beats */
    RP_COLUMN_BAR,      /* with it, the beats of both ends count from 1 in the bar */
    RP_COLUMN_END_BAR,  /* the end's, where it is another */
    /* Text from here on. */
    RP_COLUMN_ID,
    RP_COLUMN_TYPE,
    RP_COLUMN_COLOR,
    RP_COLUMN_LABEL,
    RP_COLUMN_ANCHOR,
    RP_COLUMN_MEMBERS,
    RP_COLUMN_EXPORTED, /* see stamp.h */
    RP_COLUMN_COUNT
} rp_column;

extern const char *const rp_column_names[];

typedef struct rp_row {
    size_t line;
    const char *cells[RP_COLUMN_COUNT]; /* borrowed; NULL for a column that the file lacks */
    bool starts_in_ms; /* by its heading, so a plain time at the end is in milliseconds too */
    bool keeps_place;  /* its event stays where it is, whatever the cells say */
} rp_row;

/* NULL if the cell is empty. */
static inline const char *rp_row_cell(const rp_row *row, int column)
{
    return row->cells[column] && *row->cells[column] ? row->cells[column] : NULL;
}

/* Set the first four members and zero the rest. */
typedef struct rp_rows {
    rp_events *events;
    const rp_level *level;
    bool stands_alone; /* the level is a blank one, not the one that the text was written for */
    rp_remarks *remarks;

    rp_index level_ids, seen_ids;
    size_t overruled, first_overruled_line, unknown_types;
} rp_rows;

/* Appends the row's event. Messages give the line. */
bool rp_rows_add(rp_rows *rows, const rp_row *row, rp_error *err);

/* Whether a cell in a column of beats holds one, and names no bar. */
bool rp_is_bare_beat(const char *text);
/* The name under which the level knows a type, given in any letter case; NULL if it does not. */
const char *rp_known_type(const rp_level *level, const char *typed);

/* The header row of a spreadsheet. */
typedef struct rp_header {
    const char *start; /* in the text; NULL if there is no such row */
    size_t line;
    char separator;
} rp_header;

bool rp_header_find(rp_header *header, const char *text, rp_error *err);
bool rp_sheet_read(rp_rows *rows, const rp_header *header, rp_error *err);
bool rp_typed_list_read(rp_rows *rows, char *text, rp_error *err);

#endif
