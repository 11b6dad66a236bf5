/* input.h - the keyboard and the mouse. Acting shows any error, and fails only if the editor cannot go on. */
#ifndef RP_EDIT_INPUT_H
#define RP_EDIT_INPUT_H

#include "edit/editor.h"

/* Once, before the first key. */
void rp_keys_bind(void);
bool rp_keys_act(rp_editor *editor, int key, rp_error *err);
/* Acts on the click, drag or turn of the wheel that curses holds. */
bool rp_mouse_act(rp_editor *editor, rp_error *err);

#endif
