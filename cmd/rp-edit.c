/* rp-edit - place events by eye and ear, in the terminal. */
#include "base/path.h"
#include "cli/options.h"
#include "cli/protect.h"
#include "cli/report.h"
#include "edit/commands.h"
#include "edit/draw.h"
#include "edit/files.h"
#include "edit/grid.h"
#include "edit/input.h"
#include "edit/screen.h"
#include "transport/latency.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { FRAME_MS = 30, LOADING_MS = 50, IDLE_MS = 500 };

static void watch_song(rp_editor *editor)
{
    const char *heard = editor->song_sha256.hex, *expected = editor->level.audio.sha256.hex;
    editor->song_has_changed = (*heard && *expected && strcmp(heard, expected) != 0) ||
                               rp_edit_sound_changed_on_disk(&editor->sound);
}

/* What goes on between keys. Gives how long it may be until the next turn. */
static bool do_idle_work(rp_editor *editor, int *wait_ms, rp_error *err)
{
    rp_peak_cache *peaks = &editor->sound.peaks;
    bool was_whole = peaks->is_whole, is_behind;
    if ((editor->scan && rp_song_scan_is_done(editor->scan) && !rp_editor_finish_scan(editor, err)) ||
        !rp_peak_cache_grow(peaks, &is_behind, err))
        return false;
    if (!was_whole && peaks->is_whole && !rp_song_ok(editor->sound.song, err))
        rp_editor_complain(editor, err);
    bool is_loading = editor->scan || (peaks->song && !peaks->is_whole);
    if (rp_editor_is_playing(editor) && !is_loading && !editor->is_looping &&
        rp_editor_time_s(editor) > rp_editor_duration_s(editor) && !rp_playback_pause(editor, err))
        return false;
    watch_song(editor);
    *wait_ms = is_behind ? 0 : rp_editor_is_playing(editor) ? FRAME_MS : is_loading ? LOADING_MS : IDLE_MS;
    return true;
}

static bool edit(rp_editor *editor, rp_error *err)
{
    const char *why_silent = rp_player_why_silent(editor->sound.player);
    bool ok = rp_editor_offer_recovery(editor, err);
    if (why_silent && !editor->message[0])
        rp_editor_say(editor, "No sound device, so playback is silent. ? lists the keys");
    while (ok && !editor->has_quit && !rp_screen_must_end()) {
        int wait_ms,
            key = rp_screen_key(0); /* keys that are waiting come before a picture that they would outdate */
        if (key == RP_NO_KEY) {
            if (!do_idle_work(editor, &wait_ms, err))
                return false;
            rp_editor_keep_recovery(editor);
            rp_draw_editor(editor);
            refresh();
            key = rp_screen_key(wait_ms);
        }
        ok = key == RP_NO_KEY || rp_keys_act(editor, key, err);
    }
    return ok;
}

int main(int argc, char **argv)
{
    const char *output = NULL, *audio = NULL;
    rp_editor editor = {.program = argv[0],
                        .level = rp_level_empty(),
                        .sound = {.rate = 1, .latency_ms = NAN},
                        .cursor = {RP_ANCHOR_TIME, 0},
                        .snap_index = RP_GRID_ONE_BEAT,
                        .range_s = {NAN, NAN}};
    const rp_option options[] = {
        RP_OPT_STRING("audio", "FILE", &audio, "hear and see this song in place of the level's"),
        RP_OPT_NUMBER("latency", "MS", &editor.sound.latency_ms, -RP_MAX_LATENCY_MS, RP_MAX_LATENCY_MS,
                      "how late your taps arrive; without it, what rp-play measured"),
        RP_OPT_OUTPUT(&output),
        RP_OPT_END,
    };
    const rp_tool tool = {.name = "rp-edit",
                          .usage = "[options] LEVEL|AUDIO",
                          .purpose =
                              "Place a level's events by eye and ear, in the terminal. ? lists the keys.",
                          .example = "rp-edit song.ogg",
                          .options = options,
                          .max_files = 1,
                          .is_editor = true};
    const char *path = rp_cli_parse(&tool, argc, argv).items[0];
    rp_cli_expect_input(path);
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        rp_cli_misuse("it needs a terminal; in a script or a pipe, use rp-place");
    if (rp_path_is_stream(path) || (output && rp_path_is_stream(output)))
        rp_cli_misuse("the screen has standard input and output: name a file");

    editor.overwrites = rp_cli_given("overwrite");
    rp_keys_bind();

    rp_error err;
    bool ok = (!isnan(editor.sound.latency_ms) || rp_latency_load(&editor.sound.latency_ms, &err)) &&
              rp_editor_open(&editor, path, output, audio, &err) && rp_cli_expect_room_for_level(&err) &&
              rp_screen_open(&err) && edit(&editor, &err);
    rp_editor_keep_recovery(&editor);
    rp_screen_close();
    if (editor.is_modified)
        rp_cli_remark("the unsaved work is in %s, and will be offered next time", editor.recovery_path);
    rp_editor_clear(&editor);
    rp_screen_die_if_signalled();
    return rp_cli_finish(ok, &err);
}
