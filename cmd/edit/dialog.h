/* dialog.h - questions on the last lines of the screen. Escape, or a signal, cancels one. */
#ifndef RP_EDIT_DIALOG_H
#define RP_EDIT_DIALOG_H

#include "edit/editor.h"

typedef struct rp_answer {
    char text[256];
} rp_answer;

/* One of the lower-case `letters`, or 0 if cancelled. */
char rp_dialog_choose(rp_editor *editor, const char *letters, const char *format, ...) RP_PRINTF(3, 4);
/* False if it was cancelled or left empty. */
bool rp_dialog_ask(rp_editor *editor, const char *question, rp_answer *answer);
/* The same, starting from the text that *answer has. */
bool rp_dialog_amend(rp_editor *editor, const char *question, rp_answer *answer);
/* Leaves *value alone if the question is cancelled. Fails if the answer is no number. */
bool rp_dialog_ask_number(rp_editor *editor, const char *question, double *value, rp_error *err);

#endif
