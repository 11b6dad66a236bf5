#include "edit/select.h"

#include "base/memory.h"
#include "edit/grid.h"

#include <math.h>

bool rp_editor_is_selected(const rp_editor *editor, const rp_event *event)
{
    double from_s, to_s;
    return rp_index_has(&editor->selected, event->id) ||
           (rp_editor_range(editor, &from_s, &to_s) && event->at.time_s >= from_s &&
            event->at.time_s <= to_s);
}

const rp_event *rp_editor_event_near(const rp_editor *editor, double time_s, double columns)
{
    const rp_events *events = &editor->level.events;
    size_t after = rp_events_first_from(events, time_s);
    const rp_event *nearest = NULL;
    double reach_s = columns * editor->column_s;
    for (size_t i = after ? after - 1 : 0; i <= after && i < events->count; i++) {
        if (fabs(events->items[i].at.time_s - time_s) <= reach_s) {
            nearest = &events->items[i];
            reach_s = fabs(nearest->at.time_s - time_s);
        }
    }
    return nearest;
}

bool rp_editor_pick(rp_editor *editor, const char *id, rp_error *err)
{
    return rp_index_put(&editor->selected, id, 0, err);
}

static void forget_range(rp_editor *editor)
{
    editor->range_s[0] = editor->range_s[1] = NAN;
    editor->is_marking = false;
}

void rp_editor_deselect(rp_editor *editor)
{
    rp_index_clear(&editor->selected);
    editor->selected_to_nudge = false;
    forget_range(editor);
}

bool rp_editor_has_selection(const rp_editor *editor)
{
    double from_s, to_s;
    for (size_t i = 0; editor->selected.count && i < editor->level.events.count; i++)
        if (rp_index_has(&editor->selected, editor->level.events.items[i].id))
            return true;
    return rp_editor_range(editor, &from_s, &to_s);
}

bool rp_editor_find_targets(rp_editor *editor, rp_error *err)
{
    const rp_events *events = &editor->level.events;
    const char **ids = rp_alloc(events->count, sizeof *ids, err);
    rp_selection *selection = &editor->targets;
    free((void *)selection->ids);
    *selection = rp_selection_all();
    selection->ids = ids;
    if (!ids)
        return false;
    bool is_chosen = rp_editor_has_selection(editor);
    const rp_event *at_cursor = rp_editor_event_near(editor, rp_editor_time_s(editor), 0.5);
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        if (is_chosen ? !rp_editor_is_selected(editor, event)
                      : !at_cursor || event->at.time_s != at_cursor->at.time_s)
            continue;
        ids[selection->id_count++] = event->id;
        if (is_chosen && !rp_editor_pick(editor, event->id, err))
            return false;
    }
    if (!selection->id_count)
        return rp_fail(err, is_chosen ? "no event is in the range"
                                      : "no event is here: Tab goes to the next, and v marks a range");
    forget_range(editor);
    return true;
}

bool rp_mark_range(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    (void)err;
    rp_position here = rp_grid_here(editor);
    double time_s = rp_level_point(&editor->level, here.coordinate, here.value).time_s;
    if (!editor->is_marking)
        rp_editor_deselect(editor);
    editor->range_s[editor->is_marking] = time_s;
    editor->is_marking = !editor->is_marking;
    return true;
}

/* Where several events share the moment, each press picks the next, and then none. */
bool rp_pick_at_cursor(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    const rp_events *events = &editor->level.events;
    const rp_event *near = rp_editor_event_near(editor, rp_editor_time_s(editor), 0.5);
    if (!near)
        return rp_fail(err, "no event is here: Tab goes to the next");
    size_t first = rp_events_first_from(events, near->at.time_s), next = first, end = first;
    for (; end < events->count && events->items[end].at.time_s == near->at.time_s; end++)
        if (rp_index_remove(&editor->selected, events->items[end].id))
            next = end + 1;
    if (next < end)
        rp_editor_say(editor, "Selected %s %s", events->items[next].type, events->items[next].id);
    return next == end || rp_editor_pick(editor, events->items[next].id, err);
}

bool rp_pick_all(rp_editor *editor, int picks, rp_error *err)
{
    rp_editor_deselect(editor);
    for (size_t i = 0; picks && i < editor->level.events.count; i++)
        if (!rp_editor_pick(editor, editor->level.events.items[i].id, err))
            return false;
    return true;
}
