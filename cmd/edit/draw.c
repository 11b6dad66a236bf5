#include "edit/draw.h"

#include "draw/palette.h"
#include "edit/screen.h"

#include <string.h>

enum { LEAST_BEAT_GAP = 3 };

void rp_draw_line(int row, int column, enum rp_grid_line line)
{
    if (line == RP_LINE_CURSOR)
        rp_screen_put(row, column, rp_screen_pick("┃", "I"), RP_INK_CURSOR, 0, A_BOLD);
    else if (line == RP_LINE_BAR)
        rp_screen_put(row, column, rp_screen_pick("│", "|"), RP_INK_BAR, 0, A_BOLD);
    else if (line == RP_LINE_BEAT)
        rp_screen_put(row, column, rp_screen_pick("╎", ":"), RP_INK_BEAT, 0, A_NORMAL);
}

static void draw_ruler(int row, const rp_ticks *ticks, const char *corner, rp_ink ink, int width)
{
    for (size_t i = 0; i < ticks->count; i++) {
        const rp_tick *tick = &ticks->items[i];
        if (tick->is_major) {
            rp_screen_put(row, tick->column, corner, ink, 0, A_NORMAL);
            rp_screen_write(row, tick->column + 1, width, tick->label, ink, A_NORMAL);
        }
    }
}

static void draw_range(const rp_editor *editor, const rp_layout *layout)
{
    double from_s, to_s;
    if (!rp_editor_range(editor, &from_s, &to_s))
        return;
    int first = rp_layout_column(layout, from_s), end = rp_layout_column(layout, to_s) + 1;
    first = first < 0 ? 0 : first;
    if (end > first)
        mvchgat(layout->bars, first, end - first, A_REVERSE, 0, NULL);
}

/* Where each segment of the tempo map starts. Of those that crowd, only the last gives its tempo. */
static void draw_tempos(const rp_editor *editor, const rp_layout *layout)
{
    const rp_tempo_map *map = &editor->level.tempo;
    for (size_t i = 0; map->count > 1 && i < map->count; i++) {
        const rp_tempo_segment *segment = &map->items[i];
        if (segment->time_s < layout->view.from_s || segment->time_s >= layout->view.to_s)
            continue;
        const int column = rp_layout_column(layout, segment->time_s);
        const rp_digits bpm = rp_decimal(segment->bpm, 2);
        rp_screen_put(layout->wave, column, rp_screen_pick("▼", "V"), RP_INK_SECTION, 0, A_BOLD);
        if (i + 1 == map->count ||
            segment[1].time_s - segment->time_s > (double)(strlen(bpm.text) + 1) * editor->column_s)
            rp_screen_write(layout->wave, column + 1, layout->width, bpm.text, RP_INK_SECTION, A_NORMAL);
    }
}

void rp_draw_editor(const rp_editor *editor)
{
    rp_screen_erase(RP_INK_BEAT);
    if (COLS < RP_EDIT_MIN_COLUMNS || LINES < RP_EDIT_MIN_ROWS) {
        mvprintw(0, 0, "rp-edit needs %d by %d", RP_EDIT_MIN_COLUMNS, RP_EDIT_MIN_ROWS);
        return;
    }
    rp_layout layout = rp_layout_now(editor);
    rp_rulers rulers;
    rp_error ignored; /* a screen with no rulers is better than none */
    rp_rulers_make(&rulers, &layout.view, (rp_ruler_size){layout.width, 1, LEAST_BEAT_GAP}, &ignored);
    unsigned char lines[RP_TERMINAL_MAX_WIDTH] = {0};
    for (size_t i = 0; i < rulers.grid.count; i++)
        if (rulers.grid.items[i].column >= 0 && rulers.grid.items[i].column < layout.width)
            lines[rulers.grid.items[i].column] = rulers.grid.items[i].is_major ? RP_LINE_BAR : RP_LINE_BEAT;
    lines[layout.cursor_column] = RP_LINE_CURSOR;

    rp_draw_title(editor, &layout);
    rp_draw_overview(editor, &layout);
    draw_ruler(layout.bars, &rulers.grid, rp_screen_pick("┌", "|"), RP_INK_BAR, layout.width);
    draw_range(editor, &layout);
    rp_draw_wave(editor, &layout, lines);
    draw_tempos(editor, &layout);
    draw_ruler(layout.seconds, &rulers.time, rp_screen_pick("└", "|"), RP_INK_LABEL, layout.width);
    rp_draw_side(editor, &layout, lines);
    draw_ruler(layout.units, &rulers.x, rp_screen_pick("└", "|"), RP_INK_LABEL, layout.width);
    rp_draw_status(editor, &layout);
    rp_rulers_clear(&rulers);
}
