#include "edit/commands.h"

#include "edit/grid.h"
#include "edit/select.h"

#include <stdlib.h>

static bool copy_targets(rp_editor *editor, rp_error *err)
{
    bool *marks =
        rp_editor_find_targets(editor, err) ? rp_selection_mark(&editor->level, &editor->targets, err) : NULL;
    bool ok = marks != NULL;
    if (ok)
        rp_events_clear(&editor->clipboard);
    for (size_t i = 0; ok && i < editor->level.events.count; i++) {
        rp_event copy;
        ok = !marks[i] || (rp_event_copy(&copy, &editor->level.events.items[i], err) &&
                           rp_events_add(&editor->clipboard, &copy, err));
    }
    free(marks);
    return ok;
}

bool rp_copy(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    if (!copy_targets(editor, err))
        return false;
    rp_editor_deselect(editor);
    rp_editor_say(editor, "Copied %zu; P pastes at the cursor", editor->clipboard.count);
    return true;
}

bool rp_cut(rp_editor *editor, int unused, rp_error *err)
{
    if (!copy_targets(editor, err) || !rp_delete(editor, unused, err))
        return false;
    rp_editor_say(editor, "Cut %zu; P pastes at the cursor", editor->clipboard.count);
    return true;
}

bool rp_paste(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    if (!editor->clipboard.count)
        return rp_fail(err, "nothing has been copied: y copies");
    rp_editor_deselect(editor);
    rp_editor_say(editor, "Pasted %zu", editor->clipboard.count);
    return rp_place_copies(&editor->level, &editor->clipboard, rp_grid_here(editor), err);
}
