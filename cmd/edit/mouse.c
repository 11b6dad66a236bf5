#include "edit/input.h"

#include "edit/commands.h"
#include "edit/grid.h"
#include "edit/layout.h"
#include "edit/screen.h"
#include "edit/select.h"

static const double REACH_COLUMNS = 1;

/* Where the left button went down. */
static struct {
    bool is_down, is_on_event;
    int column;
    double time_s; /* of the event, if it is on one */
} press;

static const rp_event *event_under(const rp_editor *editor, const rp_layout *layout, const MEVENT *mouse,
                                   double time_s)
{
    bool is_in_side = mouse->y >= layout->side && mouse->y <= layout->flags;
    return is_in_side ? rp_editor_event_near(editor, time_s, REACH_COLUMNS) : NULL;
}

static bool grab(rp_editor *editor, const rp_event *event, bool adds, rp_error *err)
{
    if (!adds && !rp_editor_is_selected(editor, event))
        rp_editor_deselect(editor);
    return rp_editor_pick(editor, event->id, err);
}

static double snapped_s(const rp_editor *editor, double time_s)
{
    rp_position line = rp_grid_nearest(editor, time_s);
    return rp_level_point(&editor->level, line.coordinate, line.value).time_s;
}

static bool go_down(rp_editor *editor, const rp_layout *layout, const MEVENT *mouse, double time_s,
                    rp_error *err)
{
    if (mouse->y <= layout->overview)
        return rp_editor_go(
            editor, rp_grid_nearest(editor, (mouse->x + 0.5) / layout->width * rp_editor_duration_s(editor)),
            err);
    const rp_event *event = event_under(editor, layout, mouse, time_s);
    press.is_down = true;
    press.is_on_event = event != NULL;
    press.column = mouse->x;
    press.time_s = event ? event->at.time_s : time_s;
    return !event || grab(editor, event, mouse->bstate & (BUTTON_CTRL | BUTTON_SHIFT | BUTTON_ALT), err);
}

/* A click moves the cursor, and a drag marks a range. */
static bool come_up_on_ground(rp_editor *editor, bool was_dragged, double time_s, rp_error *err)
{
    rp_editor_deselect(editor);
    if (!was_dragged)
        return rp_editor_go(editor, rp_grid_nearest(editor, time_s), err);
    editor->range_s[0] = snapped_s(editor, press.time_s);
    editor->range_s[1] = snapped_s(editor, time_s);
    return true;
}

static bool drop(rp_editor *editor, double time_s, rp_error *err)
{
    rp_position distance = rp_grid_nearest(editor, time_s);
    distance.value -=
        rp_point_get(rp_level_point(&editor->level, RP_ANCHOR_TIME, press.time_s), distance.coordinate);
    return rp_editor_shift(editor, distance, err);
}

bool rp_mouse_act(rp_editor *editor, rp_error *err)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return true;
    if (editor->selected_to_nudge)
        rp_editor_deselect(editor);
    rp_layout layout = rp_layout_now(editor);
    double time_s = rp_view_time_s(&layout.view, mouse.x + 0.5, layout.width);
    const rp_event *event = event_under(editor, &layout, &mouse, time_s);
    bool ok = true;
    if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED)) {
        int direction = mouse.bstate & BUTTON4_PRESSED ? -1 : 1;
        ok = mouse.bstate & BUTTON_CTRL ? rp_zoom(editor, -direction, err) : rp_step(editor, direction, err);
    } else if (mouse.bstate & BUTTON1_PRESSED) {
        ok = go_down(editor, &layout, &mouse, time_s, err);
    } else if ((mouse.bstate & BUTTON1_RELEASED) && press.is_down) {
        press.is_down = false;
        if (press.is_on_event && mouse.x != press.column)
            return rp_editor_end_change(editor, drop(editor, time_s, err), err);
        ok = press.is_on_event || come_up_on_ground(editor, mouse.x != press.column, time_s, err);
    } else if ((mouse.bstate & BUTTON3_PRESSED) && event) {
        return rp_editor_end_change(editor, grab(editor, event, false, err) && rp_cut(editor, 0, err), err);
    } else if (mouse.bstate & BUTTON2_PRESSED) {
        return rp_editor_end_change(
            editor, rp_editor_go(editor, rp_grid_nearest(editor, time_s), err) && rp_paste(editor, 0, err),
            err);
    }
    if (!ok)
        rp_editor_complain(editor, err);
    return true;
}
