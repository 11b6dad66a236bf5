#include "edit/input.h"

#include "edit/commands.h"
#include "edit/grid.h"
#include "edit/layout.h"
#include "edit/screen.h"
#include "edit/select.h"

#include <math.h>

enum { MOST_QUEUED = 8 };
static const double REACH_COLUMNS = 1;

/* Where the left button went down. */
static struct {
    bool is_down, is_on_event, is_on_tempo;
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

/* The rows of the bar numbers and of the tempos. */
static bool is_on_tempo(const rp_editor *editor, const rp_layout *layout, const MEVENT *mouse)
{
    return editor->level.tempo.count && (mouse->y == layout->bars || mouse->y == layout->wave);
}

/* That of a segment under the pointer, or else the nearest whole one. */
static double beat_under(const rp_editor *editor, double time_s)
{
    const rp_tempo_map *map = &editor->level.tempo;
    const double reach_s = REACH_COLUMNS * editor->column_s;
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, rp_tempo_beat(map, time_s + reach_s));
    return fabs(segment->time_s - time_s) <= reach_s ? segment->beat
                                                     : rp_tempo_snap(map, rp_tempo_beat(map, time_s), 1);
}

/* A column is too coarse for a beat, so a sound that starts in it gives the time. */
static bool drop_beat(rp_editor *editor, double time_s, rp_error *err)
{
    const rp_onset *onset = rp_analysis_nearest_onset(&editor->level.analysis, time_s);
    const bool is_near = onset && fabs(onset->time_s - time_s) <= REACH_COLUMNS * editor->column_s;
    return rp_editor_pin(editor, beat_under(editor, press.time_s), is_near ? onset->time_s : time_s, err);
}

static bool click_tempo(rp_editor *editor, const MEVENT *mouse, double time_s, rp_error *err)
{
    const double beat = beat_under(editor, time_s),
                 start = rp_tempo_segment_at(&editor->level.tempo, beat)->beat;
    return mouse->bstate & BUTTON2_RELEASED ? rp_editor_ask_tempo_from(editor, beat, err)
                                            : rp_editor_remove_tempo(editor, start, start, err);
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
    press.is_on_tempo = is_on_tempo(editor, layout, mouse);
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

static bool act(rp_editor *editor, MEVENT mouse, rp_error *err)
{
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
        if (press.is_on_tempo && mouse.x != press.column)
            return rp_editor_end_change(editor, drop_beat(editor, time_s, err), err);
        if (press.is_on_event && mouse.x != press.column)
            return rp_editor_end_change(editor, drop(editor, time_s, err), err);
        ok = press.is_on_event || come_up_on_ground(editor, mouse.x != press.column, time_s, err);
    } else if (is_on_tempo(editor, &layout, &mouse)) { /* on release, which would wipe the message */
        return !(mouse.bstate & (BUTTON2_RELEASED | BUTTON3_RELEASED)) ||
               rp_editor_end_change(editor, click_tempo(editor, &mouse, time_s, err), err);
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

/* Events that arrive together, as over a slow line, come as one key, and the latest first. */
bool rp_mouse_act(rp_editor *editor, rp_error *err)
{
    MEVENT queued[MOST_QUEUED];
    size_t count = 0;
    while (count < MOST_QUEUED && getmouse(&queued[count]) == OK)
        count++;
    while (count > 0) {
        if (!act(editor, queued[--count], err))
            return false;
    }
    return true;
}
