/* lines.h - lines and fields of text, whatever ends the lines. Private. */
#ifndef RP_CHARTS_LINES_H
#define RP_CHARTS_LINES_H

#include "base/text.h"

/* Start it as {.rest = text}. Reading cuts the text up in place. */
typedef struct rp_lines {
    char *rest;
    size_t number; /* of the line last read, from 1 */
    bool is_open;  /* no line break ended it */
} rp_lines;

/* The next line without its break, or NULL at the end. */
char *rp_lines_next(rp_lines *lines);
/* 2 for CR LF, 1 for either alone, 0 for anything else. */
size_t rp_line_break_length(const char *at);
/* Where the line after the one at `at` starts, or the text's end. */
const char *rp_line_after(const char *at);

/* Whether the line opens with #, other than as a spreadsheet's #REF! or #N/A does. */
bool rp_line_is_comment(const char *line);

bool rp_starts_with(const char *text, const char *start);
/* Cuts blanks from both ends, in place. */
char *rp_trim(char *string);
/* Cuts at each `separator` into at most `most` fields, of which the last has the rest. Returns how many. */
size_t rp_split(char *string, char separator, char **fields, size_t most);

#endif
