#include "edit/commands.h"

#include "base/memory.h"
#include "base/path.h"
#include "beat/beat.h"
#include "edit/dialog.h"
#include "edit/draw.h"
#include "edit/screen.h"
#include "level/paths.h"
#include "retime/audio.h"
#include "retime/retime.h"

#include <math.h>

bool rp_type_speed(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_retiming retiming = rp_retiming_none();
    return rp_dialog_ask_number(editor, "Speed in units a second:", &retiming.speed, err) &&
           (isnan(retiming.speed) || rp_retime(&editor->level, &retiming, err));
}

static bool repair(rp_editor *editor, const char *path, const rp_beat_config *arrangement,
                   rp_repair_report *report, rp_error *err)
{
    rp_editor_say(editor, "Listening to %s...", path);
    rp_draw_editor(editor);
    refresh();
    rp_level repaired = {0};
    rp_input sound;
    bool ok = rp_input_open(&sound, path, err) && rp_level_copy(&repaired, &editor->level, err) &&
              rp_retime_onto_audio(&repaired, &sound, arrangement, report, err) &&
              rp_level_set_audio_path(&repaired, path, err) && rp_edit_sound_open(&editor->sound, path, err);
    rp_input_close(&sound);
    rp_level_clear(ok ? &editor->level : &repaired);
    if (ok)
        editor->level = repaired;
    return ok;
}

static bool reload_from(rp_editor *editor, const char *path, rp_error *err)
{
    rp_repair_report report = {0};
    rp_beat_config arrangement = rp_beat_defaults();
    bool ok = repair(editor, path, NULL, &report, err);
    if (!ok && editor->sound.player && rp_path_is_file(path) &&
        rp_dialog_choose(editor, "yn",
                         "%s. Take it as a new arrangement, on which events keep their beats? (y/n)",
                         err->message) == 'y')
        ok = repair(editor, path, &arrangement, &report, err);
    if (ok) {
        editor->song_sha256 = editor->level.audio.sha256;
        editor->is_looping = false;
        rp_editor_say(editor, "%s %s", path, report.story.length ? report.story.bytes : "has not changed");
    }
    rp_repair_report_clear(&report);
    return ok;
}

bool rp_reload_audio(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_answer answer;
    bool is_there = editor->sound.path && rp_path_is_file(editor->sound.path);
    if (!is_there && !rp_dialog_ask(editor, "Audio file:", &answer))
        return true;
    char *path =
        rp_strdup(is_there ? editor->sound.path : answer.text, err); /* reopening frees the sound's own */
    bool ok = path && rp_playback_pause(editor, err) && reload_from(editor, path, err);
    free(path);
    return ok;
}
