/* select.h - which events a command is about: those picked one by one and those in the range, or with
 * neither, those at the cursor. */
#ifndef RP_EDIT_SELECT_H
#define RP_EDIT_SELECT_H

#include "edit/editor.h"

bool rp_editor_has_selection(const rp_editor *editor);
bool rp_editor_is_selected(const rp_editor *editor, const rp_event *event);
/* The event that starts nearest to a time, if that is within so many columns. */
const rp_event *rp_editor_event_near(const rp_editor *editor, double time_s, double columns);
bool rp_editor_pick(rp_editor *editor, const char *id, rp_error *err);
void rp_editor_deselect(rp_editor *editor);

/* Sets editor->targets, whose ids are the events' own strings, and fails if there are none. Turns the range
 * into picked events, so that they stay selected when they move. */
bool rp_editor_find_targets(rp_editor *editor, rp_error *err);

rp_command rp_mark_range, rp_pick_at_cursor;
/* Takes false to select none. */
rp_command rp_pick_all;

#endif
