#include "edit/files.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/path.h"
#include "beat/summary.h"
#include "document/document.h"
#include "document/replace.h"
#include "edit/dialog.h"
#include "level/paths.h"

#include <string.h>
#include <unistd.h>

enum { FIRST_COLUMNS_A_BEAT = 4 };

/* Empty if there is no such file. */
static bool digest_on_disk(const char *path, rp_digest *digest, rp_error *err)
{
    *digest = (rp_digest){0};
    return !rp_path_is_file(path) || rp_digest_file(path, digest, err);
}

static bool name_files(rp_editor *editor, const char *path, bool is_level, const char *output, rp_error *err)
{
    const char *extension = rp_path_extension(path);
    int stem_length = (int)(strlen(path) - (*extension ? strlen(extension) + 1 : 0));
    editor->path = output || is_level ? rp_strdup(output ? output : path, err)
                                      : rp_format(err, "%.*s.json", stem_length, path);
    if (!editor->path)
        return false;
    const char *name = rp_path_name(editor->path);
    editor->recovery_path = rp_format(err, "%.*s.%s.unsaved", (int)(name - editor->path), editor->path, name);
    return editor->recovery_path != NULL;
}

static bool remember_as_saved(rp_editor *editor, rp_error *err)
{
    rp_text_clear(&editor->saved_text);
    rp_text_add(&editor->saved_text, rp_text_string(&editor->history.current));
    return rp_text_ok(&editor->saved_text, err);
}

/* The history starts from the level as it would be saved. */
static bool start_history(rp_editor *editor, rp_error *err)
{
    char *folder = rp_level_folder_of(editor->path, NULL, err);
    bool ok = folder && rp_level_move(&editor->level, folder, err);
    free(folder);
    rp_history_clear(&editor->history);
    rp_level_write(&editor->history.current, &editor->level);
    const rp_tempo_map *tempo = &editor->level.tempo;
    double beat_s = tempo->count ? 60 / rp_tempo_segment_at(tempo, 0)->bpm : RP_BEAT_WITHOUT_TEMPO_S;
    editor->column_s = rp_clamp(beat_s, 0.1, 2) / FIRST_COLUMNS_A_BEAT;
    return ok && rp_text_ok(&editor->history.current, err) && remember_as_saved(editor, err) &&
           rp_editor_refresh(editor, err);
}

/* A level whose song is missing can still be edited. */
static bool open_song_of_level(rp_editor *editor, const char *audio, rp_error *err)
{
    if (audio || !editor->level.audio.path)
        return rp_edit_sound_open(&editor->sound, audio, err);
    char *path = rp_level_find_audio(&editor->level, err);
    bool ok = path && (rp_path_is_file(path) || rp_fail(err, "%s: there is no such file", path)) &&
              rp_edit_sound_open(&editor->sound, path, err);
    free(path);
    if (ok || err->out_of_memory)
        return ok;
    rp_error_set(err, "%s. R loads the song from elsewhere", err->message);
    rp_editor_complain(editor, err);
    return rp_edit_sound_open(&editor->sound, NULL, err);
}

bool rp_editor_open(rp_editor *editor, const char *path, const char *output, const char *audio, rp_error *err)
{
    rp_input input;
    if (!rp_input_open(&input, path, err))
        return false;
    bool is_level = rp_input_is_json(&input);
    bool ok = (input.path || rp_fail(err, "%s: is a pipe, expected a file: the keyboard needs standard input",
                                     input.name)) &&
              name_files(editor, path, is_level, output, err);
    if (ok && is_level)
        ok = (!rp_path_same(path, editor->path) || rp_digest_input(&input, &editor->on_disk, err)) &&
             rp_level_read(&editor->level, &input, NULL, err) && open_song_of_level(editor, audio, err);
    else if (ok)
        ok = (output || !rp_path_same(path, editor->path) ||
              rp_fail(err, "%s: the level would replace the song: name it with -o", path)) &&
             rp_edit_sound_open(&editor->sound, path, err);
    rp_input_close(&input);
    if (!ok || !(start_history(editor, err) || rp_fail_in(err, "%s", path)))
        return false;
    editor->awaits_level = !is_level;
    editor->scan = editor->sound.path ? rp_song_scan_start(editor->sound.path, !is_level, err) : NULL;
    return editor->scan || !editor->sound.path;
}

static void describe_new_level(rp_editor *editor)
{
    rp_text text = {0};
    if (!editor->level.tempo.count)
        rp_text_add(&text, "No steady beat was found: T types a tempo, and i taps one. ");
    else if (editor->level.analysis.confidence < RP_LOW_CONFIDENCE)
        rp_text_add(&text, "The beat is in doubt: m and Space check it by ear. ");
    if (rp_path_is_file(editor->path))
        rp_text_printf(&text, "This is a new level, though %s exists. ", editor->path);
    if (text.length)
        rp_editor_say(editor, "%s", text.bytes);
    rp_text_clear(&text);
}

bool rp_editor_finish_scan(rp_editor *editor, rp_error *err)
{
    rp_song_scan *scan = editor->scan;
    rp_level made = {0};
    editor->scan = NULL;
    if (!scan || !rp_song_scan_finish(scan, &editor->song_sha256, &made, err))
        return !scan;
    if (!editor->awaits_level)
        return true;
    editor->awaits_level = false;
    rp_level_clear(&editor->level);
    editor->level = made;
    if (!start_history(editor, err))
        return false;
    describe_new_level(editor);
    return true;
}

static bool is_newer(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_mtime > second.st_mtime;
}

bool rp_editor_offer_recovery(rp_editor *editor, rp_error *err)
{
    if (!rp_path_is_file(editor->recovery_path))
        return true;
    char letter =
        rp_dialog_choose(editor, "yn", "There is unsaved work from last time%s. Recover it? (y/n; Esc quits)",
                         is_newer(editor->path, editor->recovery_path) ? ", older than the file" : "");
    editor->has_quit = !letter;
    editor->recovery_is_stale = letter == 'n';
    if (letter != 'y')
        return true;
    rp_level recovered;
    if (!rp_editor_finish_scan(editor, err) || !rp_level_load(&recovered, editor->recovery_path, NULL, err))
        return false;
    rp_level_clear(&editor->level);
    editor->level = recovered;
    rp_editor_say(editor, "Recovered: s saves it, and u undoes the recovery");
    return rp_editor_end_change(editor, true, err);
}

void rp_editor_keep_recovery(rp_editor *editor)
{
    rp_error err;
    if (!editor->recovery_is_stale)
        return;
    editor->recovery_is_stale = false;
    if (!editor->is_modified) {
        unlink(editor->recovery_path);
    } else if (!rp_file_write(editor->recovery_path, &editor->history.current, &err)) {
        rp_error_prefix(&err, "unsaved work would not survive a crash");
        rp_editor_complain(editor, &err);
    }
}

/* Writes if the file is still as `expected`, which is empty for none; otherwise updates that. */
static bool write_if_unchanged(const char *path, const rp_text *text, rp_digest *expected, bool *is_written,
                               rp_error *err)
{
    rp_replacement saving = {.path = path, .origin.kind = RP_ORIGIN_UNKNOWN, .overwrites = true};
    rp_digest found;
    rp_file_lock_take(&saving.lock, path);
    bool ok = digest_on_disk(path, &found, err);
    *is_written = ok && (!found.hex[0] || strcmp(found.hex, expected->hex) == 0);
    *expected = found;
    if (*is_written)
        return rp_level_replace(&saving, text, err);
    rp_file_lock_release(&saving.lock);
    return ok;
}

static bool note_saving(rp_editor *editor, rp_error *err)
{
    const rp_text *text = &editor->history.current;
    editor->on_disk = rp_digest_bytes(text->bytes, text->length);
    editor->is_modified = false;
    editor->recovery_is_stale = true;
    rp_editor_say(editor, "Saved %s", editor->path);
    return remember_as_saved(editor, err);
}

static bool write_under_other_name(rp_editor *editor, rp_error *err)
{
    rp_answer answer;
    if (!rp_dialog_ask(editor, "Save a copy as:", &answer))
        return true;
    if (access(answer.text, F_OK) == 0 || rp_path_is_stream(answer.text))
        return rp_fail(err, "%s exists: choose another name", answer.text);
    rp_level copy;
    bool ok = rp_level_copy(&copy, &editor->level, err) && rp_level_save(&copy, answer.text, NULL, err);
    rp_level_clear(&copy);
    if (ok)
        rp_editor_say(editor, "Saved a copy as %s", answer.text);
    return ok;
}

bool rp_save(rp_editor *editor, int as_copy, rp_error *err)
{
    rp_digest expected = editor->on_disk;
    bool is_written = false, is_agreed = editor->overwrites && !editor->on_disk.hex[0];
    /* No lock is held during the question, so the file is looked at again after the answer. */
    for (; !as_copy; is_agreed = false) {
        if (!write_if_unchanged(editor->path, &editor->history.current, &expected, &is_written, err))
            return false;
        if (is_written)
            return note_saving(editor, err);
        if (is_agreed)
            continue;
        char letter =
            rp_dialog_choose(editor, "ync", "%s %s. Overwrite it? (y/n, or c to save a copy)", editor->path,
                             editor->on_disk.hex[0] ? "has changed on disk" : "exists");
        as_copy = letter == 'c';
        if (letter != 'y' && !as_copy)
            return rp_fail(err, "not saved");
    }
    return write_under_other_name(editor, err);
}

bool rp_quit(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    char letter =
        editor->is_modified
            ? rp_dialog_choose(editor, "yn", "Save the unsaved changes before quitting? (y/n; Esc stays)")
            : 'n';
    if (letter == 'y' && !rp_save(editor, false, err))
        return false;
    if (letter == 'n' && editor->is_modified) {
        editor->is_modified = false;
        editor->recovery_is_stale = true;
    }
    editor->has_quit = letter && !editor->is_modified;
    return true;
}

bool rp_undo_or_redo(rp_editor *editor, int direction, rp_error *err)
{
    return (direction < 0 ? rp_history_undo : rp_history_redo)(&editor->history, err) &&
           rp_editor_restore(editor, err);
}
