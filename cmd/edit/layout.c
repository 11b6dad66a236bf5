#include "edit/layout.h"

#include "edit/screen.h"

#include <math.h>

enum { FIXED_ROWS = 9, MOST_SIDE_ROWS = 14 };

rp_layout rp_layout_now(const rp_editor *editor)
{
    rp_layout layout = {.width = COLS < RP_TERMINAL_MAX_WIDTH ? COLS : RP_TERMINAL_MAX_WIDTH,
                        .sections = 1,
                        .overview = 2,
                        .bars = 3,
                        .wave = 4};
    int free_rows = LINES - FIXED_ROWS;
    layout.wave_rows = (free_rows + 1) / 4 * 2;
    if (free_rows - layout.wave_rows > MOST_SIDE_ROWS)
        layout.wave_rows = (free_rows - MOST_SIDE_ROWS + 1) / 2 * 2;
    layout.side_rows = free_rows - layout.wave_rows;
    layout.seconds = layout.wave + layout.wave_rows;
    layout.side = layout.seconds + 1;
    layout.flags = layout.side + layout.side_rows;
    layout.units = layout.flags + 1;
    layout.message = layout.units + 2; /* under the status */

    layout.cursor_column = layout.width / 2;
    double cursor_s = rp_editor_time_s(editor);
    /* By whole columns while it plays, so that the picture slides and does not shimmer. */
    double middle_s =
        rp_editor_is_playing(editor) ? round(cursor_s / editor->column_s) * editor->column_s : cursor_s;
    double from_s = middle_s - (layout.cursor_column + 0.5) * editor->column_s;
    layout.view = (rp_view){.level = &editor->level,
                            .from_s = from_s,
                            .to_s = from_s + layout.width * editor->column_s,
                            .cursor_s = cursor_s};
    return layout;
}

int rp_layout_column(const rp_layout *layout, double time_s)
{
    return (int)floor(rp_view_place(&layout->view, time_s, layout->width));
}
