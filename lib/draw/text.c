/* text.c - lay the picture out line by line. */
#include "draw/text.h"

#include "base/escape.h"
#include "base/memory.h"
#include "draw/facts.h"
#include "draw/palette.h"
#include "draw/ruler.h"
#include "draw/symbols.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum guide { GUIDE_NONE, GUIDE_BEAT, GUIDE_BAR, GUIDE_CURSOR } guide;

typedef struct page {
    rp_text *text;
    const rp_view *view;
    const rp_terminal *terminal;
    int width;
    rp_rulers rulers;
    rp_glyph *line; /* the one being drawn */
    guide *guides;  /* the upright line in each column */
    rp_span *spans;
    size_t phrase_end; /* the width of the phrases on the current line */
} page;

static int column_of(const page *sheet, double time_s)
{
    return (int)floor(rp_view_place(sheet->view, time_s, sheet->width));
}

static void put(page *sheet, int column, const char *unicode, const char *ascii, rp_ink ink)
{
    if (column >= 0 && column < sheet->width)
        sheet->line[column] = rp_glyph_make(rp_terminal_pick(sheet->terminal, unicode, ascii), ink);
}

static void put_run(page *sheet, int first, int last, const char *unicode, const char *ascii, rp_ink ink)
{
    for (int column = first < 0 ? 0 : first; column <= last && column < sheet->width; column++)
        put(sheet, column, unicode, ascii, ink);
}

static void put_word(page *sheet, int column, const char *word, rp_ink ink)
{
    for (; *word; word++, column++) {
        const char letter[] = {(char)(*word >= ' ' && *word <= '~' ? *word : '?'), '\0'};
        put(sheet, column, letter, letter, ink);
    }
}

static void end_line(page *sheet)
{
    rp_terminal_add_line(sheet->text, sheet->terminal, sheet->line);
}

static void end_phrases(page *sheet)
{
    if (sheet->phrase_end > 0)
        rp_text_add_char(sheet->text, '\n');
    sheet->phrase_end = 0;
}

/* Makes room for a phrase of this width: after a separator, or on a new line. */
static void start_phrase(page *sheet, size_t width, const char *separator)
{
    if (sheet->phrase_end + rp_terminal_measure(separator) + width > (size_t)sheet->width)
        end_phrases(sheet);
    if (sheet->phrase_end > 0) {
        rp_terminal_add_inked(sheet->text, sheet->terminal, RP_INK_RULE, separator);
        sheet->phrase_end += rp_terminal_measure(separator);
    }
    sheet->phrase_end += width;
}

static void add_facts(page *sheet, rp_facts facts, rp_ink ink)
{
    for (size_t i = 0; i < facts.count; i++) {
        const rp_fact *fact = &facts.items[i];
        start_phrase(sheet, strlen(fact->text), rp_terminal_pick(sheet->terminal, " · ", " | "));
        rp_terminal_add_inked(sheet->text, sheet->terminal, fact->is_warning ? RP_INK_WARNING : ink,
                              fact->text);
    }
    end_phrases(sheet);
}

static void add_heading(page *sheet)
{
    rp_text_add(sheet->text, sheet->terminal->has_color ? "\033[1m" : "");
    size_t start = sheet->text->length;
    rp_escape_line_start(sheet->text, sheet->view->title, "./");
    sheet->phrase_end = rp_terminal_measure(rp_text_string(sheet->text) + start);
    rp_text_add(sheet->text, sheet->terminal->has_color ? "\033[0m" : "");
    add_facts(sheet, rp_facts_of_sound(sheet->view), 0);
    add_facts(sheet, rp_facts_of_level(sheet->view), 0);
    rp_text_add_char(sheet->text, '\n');
}

static void add_sections(page *sheet)
{
    const rp_analysis *analysis = sheet->view->analysis;
    if (!analysis || analysis->sections.count == 0)
        return;
    for (size_t i = 0; i < analysis->sections.count; i++) {
        const rp_section *section = &analysis->sections.items[i];
        int first = column_of(sheet, section->start_s);
        int last = column_of(sheet, section->end_s) - 1;
        put_run(sheet, first, last, "─", "-", RP_INK_SECTION);
        put(sheet, last, " ", " ", 0);
        if (last > 0)
            put_word(sheet, first < 0 ? 0 : first, section->label, RP_INK_SECTION);
    }
    end_line(sheet);
}

static void put_ruler(page *sheet, const rp_ticks *ticks, const char *corner, rp_ink ink)
{
    for (size_t i = 0; i < ticks->count; i++) {
        if (ticks->items[i].is_major)
            put(sheet, ticks->items[i].column, corner, "|", ink);
        else
            put(sheet, ticks->items[i].column, "╷", ".", RP_INK_BEAT);
    }
    for (size_t i = 0; i < ticks->count; i++)
        put_word(sheet, ticks->items[i].column + 1, ticks->items[i].label, ink);
}

static void put_guide(page *sheet, int column)
{
    if (sheet->guides[column] == GUIDE_CURSOR)
        put(sheet, column, "┃", "!", RP_INK_CURSOR);
    else if (sheet->guides[column] == GUIDE_BAR)
        put(sheet, column, "│", "|", RP_INK_BAR);
    else if (sheet->guides[column] == GUIDE_BEAT)
        put(sheet, column, "╎", "`", RP_INK_BEAT);
}

static rp_ink ink_of_shade(rp_shade shade, guide line)
{
    static const rp_ink inks[][3] = {
        [GUIDE_NONE] = {0, RP_INK_PEAK, RP_INK_BODY},
        [GUIDE_BEAT] = {0, RP_INK_PEAK, RP_INK_BODY},
        [GUIDE_BAR] = {0, RP_INK_PEAK_ON_BAR, RP_INK_BODY_ON_BAR},
        [GUIDE_CURSOR] = {0, RP_INK_PEAK_ON_CURSOR, RP_INK_CURSOR},
    };
    return inks[line][shade];
}

static void put_sound(page *sheet, int column, int row, int rows)
{
    rp_cell cell = rp_cell_of_span(sheet->spans[column], rp_view_scale(sheet->view), row, rows,
                                   rp_terminal_cell_style(sheet->terminal));
    guide line = sheet->guides[column];
    bool is_empty = cell.ink == RP_SHADE_NONE && cell.paper == RP_SHADE_NONE;
    /* With no colour to tint the wave, the cursor is drawn over it. */
    if (is_empty || (line == GUIDE_CURSOR && !sheet->terminal->has_color)) {
        put_guide(sheet, column);
        return;
    }
    sheet->line[column] = rp_glyph_make(cell.glyph, ink_of_shade(cell.ink, line));
    sheet->line[column].paper = ink_of_shade(cell.paper, line);
}

static void add_lane(page *sheet, int lane, int rows)
{
    for (int column = 0; column < sheet->width; column++)
        sheet->spans[column] = rp_view_sound(sheet->view, lane, column, sheet->width);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < sheet->width; column++)
            put_sound(sheet, column, row, rows);
        if (row == 0)
            put_word(sheet, 0, rp_view_lane_name(sheet->view, lane).text, RP_INK_LABEL);
        end_line(sheet);
    }
}

static void put_events(page *sheet, rp_track track, bool as_tails)
{
    const rp_level *level = sheet->view->level;
    int free_from = 0; /* past the tails so far */
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        const rp_symbol *symbol = rp_symbol_of_event(level, event);
        if (symbol->track != track || !rp_view_shows_event(sheet->view, event))
            continue;
        int column = (int)fmin(column_of(sheet, event->at.time_s), sheet->width - 1);
        int last = column_of(sheet, rp_event_end_time_s(event));
        bool is_hold = rp_kind_is_held(event->kind);
        if (as_tails)
            put_run(sheet, (int)fmax(column, free_from), last, is_hold ? "━" : "┄", is_hold ? "=" : ".",
                    symbol->ink);
        else
            put(sheet, column, symbol->unicode, symbol->ascii, symbol->ink);
        free_from = (int)fmax(free_from, last);
    }
}

static void add_track(page *sheet, rp_track track)
{
    if (track == RP_TRACK_GROUND)
        put_run(sheet, 0, sheet->width - 1, "─", "-", RP_INK_RULE);
    for (int column = 0; column < sheet->width; column++)
        if (track != RP_TRACK_GROUND || sheet->guides[column] == GUIDE_CURSOR)
            put_guide(sheet, column);
    put_events(sheet, track, true);
    put_events(sheet, track, false);
    const rp_symbol *mark = &rp_symbols[RP_SYMBOL_BREAK];
    double time_s;
    for (size_t next = 0; track == mark->track && rp_view_next_break(sheet->view, &next, &time_s);)
        put(sheet, (int)fmin(column_of(sheet, time_s), sheet->width - 1), mark->unicode, mark->ascii,
            mark->ink);
    end_line(sheet);
}

static void add_key(page *sheet, const char *glyph, rp_ink ink, const char *name, size_t count)
{
    char words[64];
    if (count == 0)
        return;
    snprintf(words, sizeof words, " %s %zu", name, count);
    start_phrase(sheet, 1 + strlen(words), "  ");
    rp_terminal_add_inked(sheet->text, sheet->terminal, ink, glyph);
    rp_terminal_add_inked(sheet->text, sheet->terminal, RP_INK_LABEL, words);
}

static void add_events(page *sheet)
{
    rp_census census = rp_census_take(sheet->view);
    for (rp_track track = 0; track < RP_TRACK_COUNT; track++)
        if (census.uses_track[track])
            add_track(sheet, track);
    put_ruler(sheet, &sheet->rulers.x, "└", RP_INK_LABEL);
    end_line(sheet);
    for (size_t i = 0; i < RP_SYMBOL_COUNT; i++) {
        const rp_symbol *symbol = &rp_symbols[i];
        if (i == RP_COLOR_COUNT)
            add_key(sheet, rp_terminal_pick(sheet->terminal, "━", "="), 0, "hold", census.holds);
        add_key(sheet, rp_terminal_pick(sheet->terminal, symbol->unicode, symbol->ascii), symbol->ink,
                symbol->name, census.of_symbol[i]);
    }
    end_phrases(sheet);
}

static void add_cursor(page *sheet, int column)
{
    rp_facts facts = rp_facts_of_cursor(sheet->view);
    int width = 0;
    for (size_t i = 0; i < facts.count; i++)
        width += (int)strlen(facts.items[i].text) + (i > 0 ? (int)strlen(" | ") : 0);
    rp_text_repeat(sheet->text, " ", (size_t)fmax(fmin(column - width / 2.0, sheet->width - width), 0));
    add_facts(sheet, facts, RP_INK_CURSOR);
    put(sheet, column, "▼", "v", RP_INK_CURSOR);
    end_line(sheet);
    if (column >= 0 && column < sheet->width)
        sheet->guides[column] = GUIDE_CURSOR;
}

static void add_picture(page *sheet, int rows)
{
    const rp_view *view = sheet->view;
    const rp_ticks *grid = &sheet->rulers.grid;
    for (size_t i = 0; i < grid->count; i++)
        sheet->guides[grid->items[i].column] = grid->items[i].is_major ? GUIDE_BAR : GUIDE_BEAT;
    add_heading(sheet);
    if (!isnan(view->cursor_s))
        add_cursor(sheet, column_of(sheet, view->cursor_s));
    add_sections(sheet);
    if (grid->count > 0) {
        put_ruler(sheet, grid, "┌", RP_INK_BAR);
        end_line(sheet);
    }
    for (int lane = 0; lane < rp_view_lanes(view); lane++)
        add_lane(sheet, lane, rows);
    put_ruler(sheet, &sheet->rulers.time, "└", RP_INK_LABEL);
    end_line(sheet);
    if (view->level)
        add_events(sheet);
}

bool rp_draw_text(rp_text *text, const rp_view *view, const rp_terminal *terminal, int rows, rp_error *err)
{
    size_t width = (size_t)terminal->width;
    page sheet = {.text = text, .view = view, .terminal = terminal, .width = terminal->width};
    sheet.line = rp_alloc(width, sizeof *sheet.line, err);
    sheet.guides = rp_alloc(width, sizeof *sheet.guides, err);
    sheet.spans = rp_alloc(width, sizeof *sheet.spans, err);
    rp_ruler_size size = {.width = sheet.width, .letter_width = 1, .least_beat_gap = 2.5};
    bool ok = sheet.line && sheet.guides && sheet.spans && rp_rulers_make(&sheet.rulers, view, size, err);
    if (ok)
        add_picture(&sheet, rows);
    rp_rulers_clear(&sheet.rulers);
    free(sheet.spans);
    free(sheet.guides);
    free(sheet.line);
    return ok && rp_text_ok(text, err);
}
