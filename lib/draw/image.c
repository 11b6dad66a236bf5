/* image.c - lay the picture out in bands, from the top down. */
#include "draw/image.h"

#include "base/escape.h"
#include "base/memory.h"
#include "draw/backend.h"
#include "draw/facts.h"
#include "draw/palette.h"
#include "draw/ruler.h"
#include "draw/side.h"
#include "draw/symbols.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MARGIN = 10, LINE = 20, BASELINE = 14, TITLE_SIZE = 15, TEXT_SIZE = 12, SYMBOL_RADIUS = 5 };
#define LETTER (TEXT_SIZE * RP_CANVAS_ADVANCE)

typedef struct page {
    rp_canvas *canvas; /* NULL while the height is being measured */
    const rp_view *view;
    rp_image_config config;
    rp_rulers rulers;
    rp_side_view side;
    rp_pixel_column *peak, *body;
    int top;           /* of the next band */
    double phrase_end; /* on the current line; 0 if it is empty */
} page;

static double place_of(const page *sheet, double time_s)
{
    return rp_view_place(sheet->view, time_s, sheet->config.width);
}

static void write_at(const page *sheet, double left, uint32_t rgb, const char *words)
{
    if (words[0])
        rp_canvas_text(sheet->canvas, (rp_pixel_point){left, sheet->top + BASELINE}, TEXT_SIZE, rgb, words);
}

static void end_phrases(page *sheet)
{
    if (sheet->phrase_end > 0)
        sheet->top += LINE;
    sheet->phrase_end = 0;
}

/* Where a phrase of this many letters starts: after the last, or on a new line. */
static double start_phrase(page *sheet, size_t letters)
{
    double width = (double)letters * LETTER;
    if (sheet->phrase_end + 3 * LETTER + width > sheet->config.width - MARGIN)
        end_phrases(sheet);
    double left = sheet->phrase_end > 0 ? sheet->phrase_end + 3 * LETTER : MARGIN;
    sheet->phrase_end = left + width;
    return left;
}

static void draw_facts(page *sheet, rp_facts facts, uint32_t rgb)
{
    for (size_t i = 0; i < facts.count; i++) {
        double left = start_phrase(sheet, strlen(facts.items[i].text));
        write_at(sheet, left, facts.items[i].is_warning ? RP_RGB_WARNING : rgb, facts.items[i].text);
    }
}

static void draw_heading(page *sheet, const char *title)
{
    rp_canvas_text(sheet->canvas, (rp_pixel_point){MARGIN, MARGIN + BASELINE}, TITLE_SIZE, RP_RGB_TEXT,
                   title);
    sheet->top = MARGIN + LINE + 2;
    draw_facts(sheet, rp_facts_of_sound(sheet->view), RP_RGB_LABEL);
    end_phrases(sheet);
    draw_facts(sheet, rp_facts_of_level(sheet->view), RP_RGB_LABEL);
    end_phrases(sheet);
    draw_facts(sheet, rp_facts_of_cursor(sheet->view), RP_RGB_CURSOR);
    end_phrases(sheet);
    sheet->top += MARGIN;
}

static void draw_sections(page *sheet)
{
    const rp_analysis *analysis = sheet->view->analysis;
    if (!analysis || analysis->sections.count == 0)
        return;
    for (size_t i = 0; i < analysis->sections.count; i++) {
        const rp_section *section = &analysis->sections.items[i];
        double left = fmax(place_of(sheet, section->start_s), 0);
        double right = place_of(sheet, section->end_s) - 2;
        if (right <= left)
            continue;
        rp_canvas_box(sheet->canvas, left, sheet->top + 1, right, sheet->top + LINE - 1,
                      (rp_fill){RP_RGB_SECTION, 0.12 + 0.3 * section->energy});
        if (right - left > (double)(strlen(section->label) + 1) * LETTER)
            write_at(sheet, left + 4, RP_RGB_TEXT, section->label);
    }
    sheet->top += LINE;
}

static void draw_ruler(page *sheet, const rp_ticks *ticks, uint32_t rgb)
{
    for (size_t i = 0; i < ticks->count; i++) {
        const rp_tick *tick = &ticks->items[i];
        if (tick->label[0])
            rp_canvas_box(sheet->canvas, tick->column, sheet->top, tick->column, sheet->top + LINE,
                          (rp_fill){rgb, 0.5});
        write_at(sheet, tick->column + 4, rgb, tick->label);
    }
    sheet->top += LINE;
}

static void draw_panel(const page *sheet, int height)
{
    rp_canvas_box(sheet->canvas, 0, sheet->top, sheet->config.width, sheet->top + height,
                  RP_SOLID(RP_RGB_PANEL));
}

static void draw_grid(const page *sheet, int height, double strength)
{
    for (size_t i = 0; i < sheet->rulers.grid.count; i++) {
        const rp_tick *tick = &sheet->rulers.grid.items[i];
        rp_canvas_box(sheet->canvas, tick->column, sheet->top, tick->column, sheet->top + height,
                      (rp_fill){RP_RGB_GRID, tick->is_major ? strength : strength / 3});
    }
}

static void draw_wave(const page *sheet, int lane)
{
    double middle = sheet->top + sheet->config.lane_height / 2.0;
    double gain = 0.48 * sheet->config.lane_height / rp_view_scale(sheet->view);
    for (int x = 0; x < sheet->config.width; x++) {
        rp_span span = rp_view_sound(sheet->view, lane, x, sheet->config.width);
        double spread = span.has_sound ? 0.5 : 0; /* so that silence is a line */
        rp_pixel_column peak = {middle - span.max * gain - spread, middle - span.min * gain + spread};
        sheet->peak[x] = peak;
        sheet->body[x] = (rp_pixel_column){fmax(peak.top, middle - span.rms * gain - spread),
                                           fmin(peak.bottom, middle + span.rms * gain + spread)};
    }
    rp_canvas_columns(sheet->canvas, sheet->peak, RP_SOLID(RP_RGB_PEAK));
    rp_canvas_columns(sheet->canvas, sheet->body, RP_SOLID(RP_RGB_BODY));
}

static void draw_lane(page *sheet, int lane)
{
    draw_panel(sheet, sheet->config.lane_height);
    draw_wave(sheet, lane);
    draw_grid(sheet, sheet->config.lane_height, 0.5);
    write_at(sheet, 4, RP_RGB_TEXT, rp_view_lane_name(sheet->view, lane).text);
    sheet->top += sheet->config.lane_height;
}

static void draw_track(page *sheet, rp_track track)
{
    const rp_level *level = sheet->view->level;
    double middle = sheet->top + LINE / 2.0;
    double tails_end[RP_SYMBOL_COUNT] = {0};
    rp_crowd crowd = {0};
    draw_panel(sheet, LINE);
    draw_grid(sheet, LINE, 0.25);
    if (track == RP_TRACK_GROUND)
        rp_canvas_box(sheet->canvas, 0, middle, sheet->config.width, middle, RP_SOLID(RP_RGB_RULE));
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        const rp_symbol *symbol = rp_symbol_of_event(level, event);
        if (symbol->track != track || !rp_view_shows_event(sheet->view, event))
            continue;
        double left = floor(place_of(sheet, event->at.time_s));
        double tail_left = fmax(left, tails_end[symbol - rp_symbols]);
        double tail_right = floor(place_of(sheet, rp_event_end_time_s(event)));
        double reach = rp_kind_is_held(event->kind) ? 3 : 1;
        if (tail_right > tail_left) {
            rp_canvas_box(sheet->canvas, tail_left, middle - reach, tail_right, middle + reach,
                          (rp_fill){symbol->rgb, 0.7});
            tails_end[symbol - rp_symbols] = tail_right;
        }
        if (rp_crowd_admits(&crowd, symbol, left))
            rp_symbol_draw(sheet->canvas, symbol, (rp_pixel_point){left + 0.5, middle}, SYMBOL_RADIUS);
    }
    const rp_symbol *mark = &rp_symbols[RP_SYMBOL_BREAK];
    double time_s;
    for (size_t next = 0; track == mark->track && rp_view_next_break(sheet->view, &next, &time_s);) {
        double left = floor(place_of(sheet, time_s));
        if (rp_crowd_admits(&crowd, mark, left))
            rp_symbol_draw(sheet->canvas, mark, (rp_pixel_point){left + 0.5, middle}, SYMBOL_RADIUS);
    }
    sheet->top += LINE;
}

/* Writes a name and its count, and gives the place for its symbol. */
static rp_pixel_point draw_key(page *sheet, const char *name, size_t count)
{
    char words[64];
    snprintf(words, sizeof words, "%s %zu", name, count);
    double left = start_phrase(sheet, strlen(words) + 2);
    write_at(sheet, left + 2.5 * LETTER, RP_RGB_LABEL, words);
    return (rp_pixel_point){left + SYMBOL_RADIUS, sheet->top + LINE / 2.0};
}

static void draw_legend(page *sheet, const rp_census *census)
{
    sheet->top += MARGIN / 2;
    for (size_t i = 0; i < RP_SYMBOL_COUNT; i++) {
        if (i == RP_COLOR_COUNT && census->holds > 0) {
            rp_pixel_point at = draw_key(sheet, "hold", census->holds);
            rp_canvas_box(sheet->canvas, at.x - 7, at.y - 3, at.x + 7, at.y + 3, RP_SOLID(RP_RGB_LABEL));
        }
        if (census->of_symbol[i] > 0)
            rp_symbol_draw(sheet->canvas, &rp_symbols[i],
                           draw_key(sheet, rp_symbols[i].name, census->of_symbol[i]), SYMBOL_RADIUS);
    }
    end_phrases(sheet);
}

static void draw_level(page *sheet, const rp_census *census)
{
    for (rp_track track = 0; track < RP_TRACK_COUNT; track++)
        if (census->uses_track[track])
            draw_track(sheet, track);
    if (sheet->config.shows_side) {
        sheet->top += 2;
        int above = sheet->config.playtest ? RP_PLAYTEST_HEIGHT : 0;
        draw_panel(sheet, above + RP_SIDE_HEIGHT);
        draw_grid(sheet, above + RP_SIDE_HEIGHT, 0.15);
        if (sheet->config.playtest)
            rp_playtest_draw(sheet->config.playtest, sheet->view, sheet->canvas, sheet->config.width,
                             sheet->top);
        sheet->top += above;
        rp_side_view_draw(&sheet->side, sheet->canvas, sheet->top);
        sheet->top += RP_SIDE_HEIGHT;
    }
    draw_ruler(sheet, &sheet->rulers.x, RP_RGB_LABEL);
}

static void draw_cursor(const page *sheet, int top)
{
    double x = floor(place_of(sheet, sheet->view->cursor_s));
    rp_canvas_box(sheet->canvas, x, top, x, sheet->top, RP_SOLID(RP_RGB_CURSOR));
    rp_canvas_regular(sheet->canvas, (rp_pixel_point){x + 0.5, top - 4}, -7, 3, RP_SOLID(RP_RGB_CURSOR));
}

static void draw_picture(page *sheet, const char *title)
{
    rp_census census = rp_census_take(sheet->view);
    rp_canvas_box(sheet->canvas, 0, 0, RP_CANVAS_MAX_WIDTH, RP_CANVAS_MAX_HEIGHT, RP_SOLID(RP_RGB_PAGE));
    draw_heading(sheet, title);
    int chart_top = sheet->top;
    draw_sections(sheet);
    if (sheet->rulers.grid.count > 0)
        draw_ruler(sheet, &sheet->rulers.grid, RP_RGB_GRID);
    for (int lane = 0; lane < rp_view_lanes(sheet->view); lane++) {
        sheet->top += lane > 0 ? 2 : 0;
        draw_lane(sheet, lane);
    }
    draw_ruler(sheet, &sheet->rulers.time, RP_RGB_LABEL);
    if (sheet->view->level)
        draw_level(sheet, &census);
    if (!isnan(sheet->view->cursor_s))
        draw_cursor(sheet, chart_top);
    draw_legend(sheet, &census);
    sheet->top += MARGIN / 2;
}

static bool start_page(page *sheet, rp_error *err)
{
    rp_ruler_size size = {.width = sheet->config.width, .letter_width = LETTER, .least_beat_gap = 7};
    sheet->peak = rp_alloc((size_t)size.width, sizeof *sheet->peak, err);
    sheet->body = rp_alloc((size_t)size.width, sizeof *sheet->body, err);
    return sheet->peak && sheet->body && rp_rulers_make(&sheet->rulers, sheet->view, size, err);
}

static void clear_page(page *sheet)
{
    rp_canvas_free(sheet->canvas);
    rp_rulers_clear(&sheet->rulers);
    rp_side_view_clear(&sheet->side);
    free(sheet->peak);
    free(sheet->body);
}

/* Here and not in canvas.c, so that what draws no picture links neither libpng nor FreeType. */
static rp_canvas *new_canvas(rp_picture_format format, int width, int height, rp_error *err)
{
    if (width < 1 || width > RP_CANVAS_MAX_WIDTH || height < 1 || height > RP_CANVAS_MAX_HEIGHT) {
        rp_error_set(err, "a picture of %d by %d pixels is not possible: the limit is %d by %d", width,
                     height, RP_CANVAS_MAX_WIDTH, RP_CANVAS_MAX_HEIGHT);
        return NULL;
    }
    return format == RP_PICTURE_SVG ? rp_svg_new(width, height, err) : rp_png_new(width, height, err);
}

bool rp_draw_image(rp_text *bytes, const rp_view *view, const rp_image_config *config, rp_error *err)
{
    page sheet = {.view = view, .config = *config};
    rp_text title = {0};
    rp_escape_terminal(&title, view->title);
    bool ok =
        rp_text_ok(&title, err) && start_page(&sheet, err) &&
        (!config->shows_side || !view->level || rp_side_view_make(&sheet.side, view, config->width, err));
    if (ok) {
        draw_picture(&sheet, rp_text_string(&title));
        sheet.canvas = new_canvas(config->format, config->width, sheet.top, err);
        ok = sheet.canvas != NULL;
    }
    if (ok) {
        draw_picture(&sheet, rp_text_string(&title));
        ok = rp_canvas_finish(sheet.canvas, bytes, err);
    }
    rp_text_clear(&title);
    clear_page(&sheet);
    return ok;
}
