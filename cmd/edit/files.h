/* files.h - opening, saving and quitting, with a copy of unsaved work kept beside the level. */
#ifndef RP_EDIT_FILES_H
#define RP_EDIT_FILES_H

#include "edit/editor.h"

/* `path` is a level or a song. `output` and `audio` may be NULL. It needs no screen, and does not wait for
 * the song. */
bool rp_editor_open(rp_editor *editor, const char *path, const char *output, const char *audio,
                    rp_error *err);
/* Waits for the scan, if one is running, and takes its results. */
bool rp_editor_finish_scan(rp_editor *editor, rp_error *err);
/* If an earlier run left unsaved work, asks whether to take it. */
bool rp_editor_offer_recovery(rp_editor *editor, rp_error *err);
/* Brings the copy of unsaved work up to date, or removes it if there is none. */
void rp_editor_keep_recovery(rp_editor *editor);

/* Takes true to save a copy under another name. */
rp_command rp_save;
rp_command rp_quit;
/* Takes -1 to undo and 1 to redo. */
rp_command rp_undo_or_redo;

#endif
