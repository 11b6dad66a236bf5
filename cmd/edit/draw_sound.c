/* The waveform, and the overview of the whole song. */
#include "edit/draw.h"

#include "draw/palette.h"
#include "edit/screen.h"

#include <math.h>

static const double QUIETEST_SCALE = 0.01;

static rp_ink ink_of(rp_shade shade, enum rp_grid_line line)
{
    static const rp_ink inks[][3] = {
        [RP_LINE_NONE] = {0, RP_INK_PEAK, RP_INK_BODY},
        [RP_LINE_BEAT] = {0, RP_INK_PEAK, RP_INK_BODY},
        [RP_LINE_BAR] = {0, RP_INK_PEAK_ON_BAR, RP_INK_BODY_ON_BAR},
        [RP_LINE_CURSOR] = {0, RP_INK_PEAK_ON_CURSOR, RP_INK_CURSOR},
    };
    return inks[line][shade];
}

static void draw_cell(int row, int column, rp_cell cell, enum rp_grid_line line)
{
    if (cell.ink == RP_SHADE_NONE)
        rp_screen_put(row, column, cell.glyph, ink_of(cell.paper, line), 0, A_REVERSE);
    else
        rp_screen_put(row, column, cell.glyph, ink_of(cell.ink, line), ink_of(cell.paper, line), A_NORMAL);
}

void rp_draw_wave(const rp_editor *editor, const rp_layout *layout, const unsigned char *lines)
{
    const rp_peak_cache *peaks = &editor->sound.peaks;
    rp_cell_style style = rp_terminal_cell_style(rp_screen_terminal());
    if (style == RP_CELLS_COLORED && COLORS < 256)
        style = RP_CELLS_UNICODE;
    /* Headroom, so that the grid shows above and below even the loudest part. */
    double scale = fmax(peaks->peak, QUIETEST_SCALE) * layout->wave_rows / (layout->wave_rows - 1);
    for (int column = 0; column < layout->width; column++) {
        double from_s = layout->view.from_s + column * editor->column_s;
        rp_span span = rp_peak_cache_span(peaks, from_s, from_s + editor->column_s);
        enum rp_grid_line line = lines[column];
        for (int row = 0; row < layout->wave_rows; row++) {
            rp_cell cell = rp_cell_of_span(span, scale, row, layout->wave_rows, style);
            bool is_edge = row == 0 || row == layout->wave_rows - 1;
            bool line_shows = line && (is_edge || (line == RP_LINE_CURSOR && style != RP_CELLS_COLORED));
            if (line_shows || (cell.ink == RP_SHADE_NONE && cell.paper == RP_SHADE_NONE))
                rp_draw_line(layout->wave + row, column, line);
            else
                draw_cell(layout->wave + row, column, cell, line);
        }
    }
}

static void draw_sections(const rp_editor *editor, const rp_layout *layout, double column_s)
{
    for (size_t i = 0; i < editor->level.analysis.sections.count; i++) {
        const rp_section *section = &editor->level.analysis.sections.items[i];
        int column = (int)rp_clamp(section->start_s / column_s, 0, layout->width);
        int end = (int)rp_clamp(section->end_s / column_s, 0, layout->width);
        column = rp_screen_write(layout->sections, column, end, section->label, RP_INK_SECTION, A_BOLD);
        for (; column < end - 1; column++)
            rp_screen_put(layout->sections, column, rp_screen_pick("─", "-"), RP_INK_SECTION, 0, A_NORMAL);
    }
}

void rp_draw_overview(const rp_editor *editor, const rp_layout *layout)
{
    const rp_peak_cache *peaks = &editor->sound.peaks;
    double column_s = rp_editor_duration_s(editor) / layout->width;
    draw_sections(editor, layout, column_s);

    float loudness[RP_TERMINAL_MAX_WIDTH], loudest = (float)QUIETEST_SCALE;
    for (int column = 0; column < layout->width; column++) {
        loudness[column] = rp_peak_cache_span(peaks, column * column_s, (column + 1) * column_s).rms;
        loudest = fmaxf(loudest, loudness[column]);
    }
    for (int column = 0; column < layout->width; column++) {
        bool is_in_view =
            (column + 1) * column_s > layout->view.from_s && column * column_s < layout->view.to_s;
        rp_screen_put(
            layout->overview, column,
            rp_cell_of_level(loudness[column] / loudest, rp_terminal_cell_style(rp_screen_terminal())),
            is_in_view ? RP_INK_BODY : RP_INK_RULE, 0, is_in_view ? A_BOLD : A_NORMAL);
    }
    for (size_t i = 0; i < editor->findings.count; i++) {
        double time_s = editor->findings.items[i].time_s;
        if (!isnan(time_s))
            rp_screen_put(layout->sections, (int)rp_clamp(time_s / column_s, 0, layout->width - 1), "!",
                          RP_INK_WARNING, 0, A_BOLD);
    }
    rp_draw_line(layout->overview, (int)rp_clamp(layout->view.cursor_s / column_s, 0, layout->width - 1),
                 RP_LINE_CURSOR);
}
