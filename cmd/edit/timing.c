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
#include "transport/player.h"

#include <math.h>

enum { LEAST_TAPS = 4, MOST_TAPS = 256 };
static const double LONGEST_TAP_GAP_S = 2.5;

/* The cursor stays where it is in the music. */
static bool retime(rp_editor *editor, const rp_retiming *retiming, rp_error *err)
{
    editor->cursor = (rp_position){RP_ANCHOR_TIME, rp_editor_time_s(editor)};
    return rp_retime(&editor->level, retiming, err);
}

bool rp_set_first_beat(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    if (!editor->level.tempo.count)
        return rp_fail(err, "the level has no tempo yet: T types one, and i taps one");
    rp_retiming retiming = rp_retiming_none();
    retiming.offset_s = rp_editor_time_s(editor);
    if (!retime(editor, &retiming, err))
        return false;
    editor->cursor = (rp_position){RP_ANCHOR_BEAT, 0};
    rp_editor_say(editor, "The first beat is now at %s", rp_clock(retiming.offset_s, 3).text);
    return true;
}

/* Leaves *value alone if the question is cancelled. */
static bool ask_number(rp_editor *editor, const char *question, double *value, rp_error *err)
{
    rp_answer answer;
    return !rp_dialog_ask(editor, question, &answer) || rp_number_parse(answer.text, value, err) ||
           rp_fail(err, "that is %s", err->message);
}

bool rp_type_tempo(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_retiming retiming = rp_retiming_none();
    return ask_number(editor, "Tempo in BPM:", &retiming.bpm, err) &&
           (isnan(retiming.bpm) || retime(editor, &retiming, err));
}

bool rp_type_speed(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_retiming retiming = rp_retiming_none();
    return ask_number(editor, "Speed in units a second:", &retiming.speed, err) &&
           (isnan(retiming.speed) || rp_retime(&editor->level, &retiming, err));
}

/* The song's clock while it plays, so that taps along a slowed song give its true tempo. */
static double tap_time_s(const rp_editor *editor)
{
    return rp_editor_is_playing(editor) ? rp_editor_time_s(editor) : rp_wall_s();
}

/* By least squares, so that every tap counts. */
static double tapped_bpm(const double *taps_s, size_t count)
{
    double moment = 0, spread = 0;
    for (size_t i = 0; i < count; i++) {
        double from_middle = (double)i - (double)(count - 1) / 2;
        moment += from_middle * (taps_s[i] - taps_s[0]);
        spread += from_middle * from_middle;
    }
    return rp_round(60 * spread / moment, 1);
}

bool rp_tap_tempo(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    double taps_s[MOST_TAPS] = {tap_time_s(editor)};
    for (size_t count = 1;;) {
        char letter =
            count < LEAST_TAPS
                ? rp_dialog_choose(editor, "i", "Tap i on each beat; Esc cancels")
                : rp_dialog_choose(editor, "i\n", "%.1f BPM from %zu taps: tap on, or Enter takes it",
                                   tapped_bpm(taps_s, count), count);
        if (letter != 'i') {
            rp_retiming retiming = rp_retiming_none();
            retiming.bpm = letter ? tapped_bpm(taps_s, count) : NAN;
            return !letter || retime(editor, &retiming, err);
        }
        double time_s = tap_time_s(editor), gap_s = time_s - taps_s[count - 1];
        if (gap_s <= 0 || gap_s > LONGEST_TAP_GAP_S)
            count = 0;
        if (count < MOST_TAPS)
            taps_s[count++] = time_s;
    }
}

bool rp_change_octave(rp_editor *editor, int octaves, rp_error *err)
{
    double factor = ldexp(1, octaves);
    if (!rp_retime_scale_beats(&editor->level, factor, err))
        return false;
    if (editor->cursor.coordinate == RP_ANCHOR_BEAT)
        editor->cursor.value *= factor;
    return true;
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
    rp_text_clear(&report.story);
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
