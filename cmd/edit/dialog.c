#include "edit/dialog.h"

#include "edit/draw.h"
#include "edit/screen.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { REDRAW_MS = 100, KEY_DELETE_BACK = 127 };

/* Shows the editor's message until a key comes. */
static int await_key(rp_editor *editor)
{
    int key = RP_NO_KEY;
    while (key == RP_NO_KEY && !rp_screen_must_end()) {
        rp_draw_editor(editor);
        refresh();
        key = rp_screen_key(REDRAW_MS);
    }
    editor->message[0] = '\0';
    return key == RP_NO_KEY ? RP_KEY_ESCAPE : key;
}

char rp_dialog_choose(rp_editor *editor, const char *letters, const char *format, ...)
{
    char question[sizeof editor->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(question, sizeof question, format, arguments);
    va_end(arguments);
    for (;;) {
        rp_editor_say(editor, "%s", question);
        editor->message_is_bad = true;
        int key = await_key(editor);
        if (key == RP_KEY_ESCAPE)
            return 0;
        if (key > 0 && key < CHAR_MAX && strchr(letters, tolower(key)))
            return (char)tolower(key);
    }
}

static void edit_answer(rp_answer *answer, int key)
{
    size_t length = strlen(answer->text);
    if (key == RP_KEY(KEY_BACKSPACE) || key == KEY_DELETE_BACK || key == '\b') {
        while (length && (answer->text[--length] & 0xC0) == 0x80)
            continue;
    } else if (key == RP_CONTROL('U')) {
        length = 0;
    } else if (key >= ' ' && length + MB_LEN_MAX < sizeof answer->text) {
        int added = wctomb(answer->text + length, (wchar_t)key);
        length += added > 0 ? (size_t)added : 0;
    }
    answer->text[length] = '\0';
}

bool rp_dialog_amend(rp_editor *editor, const char *question, rp_answer *answer)
{
    for (;;) {
        rp_editor_say(editor, "%s %s_", question, answer->text);
        int key = await_key(editor);
        if (key == '\n' || key == RP_KEY_ESCAPE)
            return key == '\n' && answer->text[0];
        edit_answer(answer, key);
    }
}

bool rp_dialog_ask(rp_editor *editor, const char *question, rp_answer *answer)
{
    answer->text[0] = '\0';
    return rp_dialog_amend(editor, question, answer);
}

bool rp_dialog_ask_number(rp_editor *editor, const char *question, double *value, rp_error *err)
{
    rp_answer answer;
    return !rp_dialog_ask(editor, question, &answer) || rp_number_parse(answer.text, value, err) ||
           rp_fail(err, "that is %s", err->message);
}
