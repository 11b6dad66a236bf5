/* typed_read.c - a list with no header: POSITION [TYPE] [COLOR] [LENGTH] on each line. */
#include "base/names.h"
#include "charts/lines.h"
#include "charts/row.h"

#include <ctype.h>
#include <string.h>

static const char SEPARATORS[] = " \t;|\"";

/* A comma between digits is a decimal mark, and any other parts two words. A line may not have both. */
static bool blank_separating_commas(char *line, rp_error *err)
{
    bool has_decimal = false, has_bare_separator = false;
    for (char *comma = strchr(line, ','); comma; comma = strchr(comma + 1, ',')) {
        if (comma > line && isdigit((unsigned char)comma[-1]) && isdigit((unsigned char)comma[1])) {
            has_decimal = true;
        } else {
            has_bare_separator |= comma[1] != ' ';
            *comma = ' ';
        }
    }
    return !(has_decimal && has_bare_separator) ||
           rp_fail(err, "a comma between digits may mark decimals or part two cells: "
                        "use a point for decimals, or add a header row");
}

static bool starts_like_number(const char *word)
{
    word += *word == 'x' || *word == 'X';
    word += strspn(word, "+-.");
    return isdigit((unsigned char)*word);
}

static rp_column column_of(const rp_level *level, const char *word)
{
    if (rp_known_type(level, word))
        return RP_COLUMN_TYPE;
    if (rp_names_find(rp_color_names, word) >= 0)
        return RP_COLUMN_COLOR;
    return starts_like_number(word) ? RP_COLUMN_LENGTH : RP_COLUMN_TYPE;
}

static bool fill_row(rp_row *row, char *line, const rp_level *level, rp_error *err)
{
    if (!blank_separating_commas(line, err))
        return false;
    char *rest;
    const char *word = strtok_r(line, SEPARATORS, &rest);
    if (word && !starts_like_number(word))
        return rp_fail(err,
                       "\"%.60s\", expected a position such as 4, 3:1, 12.5s or x5000, or a header row with "
                       "a column named beat, time or x; start a title or comment with #",
                       word);
    row->cells[RP_COLUMN_POSITION] = word;
    while (word && (word = strtok_r(NULL, SEPARATORS, &rest))) {
        rp_column column = column_of(level, word);
        if (column == RP_COLUMN_TYPE && row->cells[column] && !rp_known_type(level, word))
            column = RP_COLUMN_COLOR;
        if (row->cells[column])
            return rp_fail(err, "\"%.60s\" is one word too many, expected POSITION [TYPE] [COLOR] [LENGTH]",
                           word);
        row->cells[column] = word;
    }
    return true;
}

bool rp_typed_list_read(rp_rows *rows, char *text, rp_error *err)
{
    rp_lines lines = {.rest = text};
    for (char *line; (line = rp_lines_next(&lines));) {
        if (*line != '#' || rp_line_is_comment(line))
            line[strcspn(line, "#")] = '\0';
        rp_row row = {.line = lines.number};
        if (!fill_row(&row, line, rows->level, err))
            return rp_fail_in(err, "line %zu", row.line);
        if (row.cells[RP_COLUMN_POSITION] && !rp_rows_add(rows, &row, err))
            return false;
    }
    return true;
}
