/* The level from the side: the ground, the runner's path, the events and their findings. */
#include "edit/draw.h"

#include "draw/palette.h"
#include "draw/symbols.h"
#include "edit/screen.h"
#include "edit/select.h"

#include <math.h>

typedef struct side {
    const rp_editor *editor;
    const rp_layout *layout;
    double row_height; /* in units */
} side;

/* The row in which something stands at that height. The top row is left to scenery, the last to the ground.
 */
static int row_at(const side *view, double z)
{
    double rows_up = round((z - view->editor->course.lowest_z) / view->row_height);
    return view->layout->side +
           (int)rp_clamp(view->layout->side_rows - 2 - rows_up, 1, view->layout->side_rows - 2);
}

static void draw_ground(const side *view, int column)
{
    const rp_course *course = &view->editor->course;
    double time_s = rp_view_time_s(&view->layout->view, column + 0.5, view->layout->width);
    if (time_s < course->start_s)
        return;
    int ground_row = row_at(view, rp_course_ground_z(course, time_s)) + 1;
    int path_row = row_at(view, rp_course_path_z(course, time_s));
    const rp_stretch *stretch = &course->stretches.items[rp_course_stretch_at(course, rp_us_from_s(time_s))];
    if (stretch->footing == RP_FOOTING_SPIKES)
        rp_screen_put(ground_row, column, "^", RP_INK_CURSOR, 0, A_NORMAL);
    else if (!stretch->is_over_pit)
        rp_screen_put(ground_row, column, rp_screen_pick("▀", "="), RP_INK_RULE, 0, A_NORMAL);
    if (path_row != ground_row - 1)
        rp_screen_put(path_row, column, rp_screen_pick("·", "."), RP_INK_LABEL, 0, A_NORMAL);
}

/* Coins lie on the path or above it; what is jumped from or over, in the ground. */
static int row_of(const side *view, const rp_event *event, rp_track track)
{
    const rp_course *course = &view->editor->course;
    if (track == RP_TRACK_SCENERY)
        return view->layout->side;
    if (rp_kind_has(event->kind, RP_MEMBER_HIGH)) {
        bool is_high = rp_event_traits(&view->editor->level, event).high;
        return row_at(
            view, fmax(rp_course_path_z(course, event->at.time_s),
                       rp_course_floor_z(course, event->at.time_s) + is_high * course->rules.jump_height));
    }
    int row = row_at(view, rp_course_floor_z(course, event->at.time_s));
    bool is_overhead = track == RP_TRACK_AIR || rp_kind_is(event->kind, RP_JUDGING_DUCK);
    return is_overhead ? row - 1 : track == RP_TRACK_GROUND ? row + 1 : row;
}

static void draw_event(const side *view, const rp_event *event, bool only_tail)
{
    const rp_layout *layout = view->layout;
    const rp_symbol *symbol = rp_symbol_of_event(&view->editor->level, event);
    attr_t style = rp_editor_is_selected(view->editor, event) ? A_REVERSE : A_NORMAL;
    int row = row_of(view, event, symbol->track), column = rp_layout_column(layout, event->at.time_s);
    if (!only_tail) {
        rp_screen_put(row, column, rp_screen_pick(symbol->unicode, symbol->ascii), symbol->ink, 0,
                      style | A_BOLD);
        return;
    }
    const char *tail = rp_kind_is_held(event->kind) ? rp_screen_pick("━", "=") : rp_screen_pick("┄", "-");
    int last = rp_layout_column(layout, event->end.time_s);
    for (column = column < 0 ? 0 : column; column <= last && column < layout->width; column++)
        rp_screen_put(row, column, tail, symbol->ink, 0, style);
}

/* Tails go under every head. Of the many events in a column of a wide view, the first few are enough. */
static void draw_events(const side *view, bool tails)
{
    enum { MOST_IN_A_COLUMN = 8 };
    const rp_events *events = &view->editor->level.events;
    const rp_view *span = &view->layout->view;
    int column = -1, crowd = 0;
    size_t first = rp_events_first_from(events, span->from_s - (tails ? view->editor->longest_event_s : 0));
    for (size_t i = first; i < events->count && events->items[i].at.time_s <= span->to_s; i++) {
        const rp_event *event = &events->items[i];
        bool has_path = rp_kind_flies(event->kind);
        bool has_tail = event->has_end && !has_path && event->end.time_s >= span->from_s;
        if (tails && !has_tail)
            continue;
        int own_column = rp_layout_column(view->layout, event->at.time_s);
        crowd = own_column == column ? crowd + 1 : 0;
        column = own_column;
        if (crowd < MOST_IN_A_COLUMN)
            draw_event(view, event, tails);
    }
}

/* Under its event, with the name of its check where there is room. */
static void draw_findings(const side *view)
{
    const rp_layout *layout = view->layout;
    const rp_findings *findings = &view->editor->findings;
    const rp_finding *in_column[RP_TERMINAL_MAX_WIDTH] = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const rp_finding *finding = &findings->items[i];
        int column = isnan(finding->time_s) ? -1 : rp_layout_column(layout, finding->time_s);
        if (column >= 0 && column < layout->width &&
            (!in_column[column] || finding->check < in_column[column]->check))
            in_column[column] = finding;
    }
    for (int column = layout->width - 1, end = layout->width; column >= 0; column--) {
        if (!in_column[column])
            continue;
        rp_ink ink = rp_check_is_warning(in_column[column]->check) ? RP_INK_WARNING : RP_INK_CURSOR;
        rp_screen_put(layout->flags, column, "!", ink, 0, A_REVERSE | A_BOLD);
        rp_screen_write(layout->flags, column + 1, end, rp_check_names[in_column[column]->check], ink,
                        A_NORMAL);
        end = column;
    }
}

void rp_draw_side(const rp_editor *editor, const rp_layout *layout, const unsigned char *lines)
{
    const rp_course *course = &editor->course;
    double height = fmax(course->highest_z - course->lowest_z, 2 * course->rules.jump_height);
    side view = {editor, layout, fmax(height, 1) / (layout->side_rows - 3)};
    for (int column = 0; column < layout->width; column++) {
        for (int row = 0; lines[column] && row < layout->side_rows; row++)
            rp_draw_line(layout->side + row, column, lines[column]);
        draw_ground(&view, column);
    }
    draw_events(&view, true);
    draw_events(&view, false);
    draw_findings(&view);
}
