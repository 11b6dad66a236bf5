/* The commands that change the tempo map. The cursor stays where it is in the music. */
#include "edit/commands.h"

#include "base/input.h"
#include "beat/beat.h"
#include "charts/import.h"
#include "edit/dialog.h"
#include "edit/draw.h"
#include "edit/grid.h"
#include "edit/screen.h"
#include "retime/pin.h"
#include "retime/retime.h"
#include "sync/compare.h"
#include "transport/player.h"

#include <math.h>
#include <stdio.h>

enum { LEAST_TAPS = 4, MOST_TAPS = 256 };
static const double LONGEST_TAP_GAP_S = 2.5;

static bool expect_tempo(const rp_editor *editor, rp_error *err)
{
    return editor->level.tempo.count ||
           rp_fail(err, "the level has no tempo yet: T types one, and i taps one");
}

static void hold_cursor(rp_editor *editor)
{
    editor->cursor = (rp_position){RP_ANCHOR_TIME, rp_editor_time_s(editor)};
}

static double beat_here(const rp_editor *editor)
{
    rp_position here = rp_grid_here(editor);
    return rp_level_point(&editor->level, here.coordinate, here.value).beat;
}

bool rp_set_first_beat(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_retiming retiming = rp_retiming_none();
    retiming.offset_s = rp_editor_time_s(editor);
    if (!expect_tempo(editor, err) || !rp_retime(&editor->level, &retiming, err))
        return false;
    editor->cursor = (rp_position){RP_ANCHOR_BEAT, 0};
    rp_editor_say(editor, "The first beat is now at %s", rp_clock(retiming.offset_s, 3).text);
    return true;
}

static bool set_tempo_from(rp_editor *editor, double beat, double bpm, rp_error *err)
{
    rp_level *level = &editor->level;
    if (bpm < RP_MIN_BPM || bpm > RP_MAX_BPM)
        return rp_fail(err, "that is %s BPM, expected %s to %s", rp_shortest(bpm).text,
                       rp_decimal(RP_MIN_BPM, 1).text, rp_decimal(RP_MAX_BPM, 0).text);
    rp_editor_say(editor, "%s BPM from bar %s", rp_decimal(bpm, 3).text,
                  rp_bar_and_beat(&level->tempo, beat).text);
    return rp_retime_set_tempo(level, (rp_position){RP_ANCHOR_BEAT, beat}, bpm, err) &&
           rp_level_follow_anchors(level, err);
}

/* One tempo replaces a map of several segments only with the designer's leave. */
static bool take_tempo(rp_editor *editor, double bpm, rp_error *err)
{
    const rp_tempo_map *map = &editor->level.tempo;
    const rp_tempo_segment *here = map->count > 1 ? rp_tempo_segment_at(map, beat_here(editor)) : NULL;
    const char scope =
        !here ? 'w'
              : rp_dialog_choose(editor, "hw",
                                 "The map has %zu segments. h: change only the one here, from bar %s; "
                                 "w: replace the whole map; Esc cancels",
                                 map->count, rp_bar_and_beat(map, here->beat).text);
    rp_retiming retiming = rp_retiming_none();
    retiming.bpm = bpm;
    if (scope)
        hold_cursor(editor);
    return !scope || (scope == 'w' ? rp_retime(&editor->level, &retiming, err)
                                   : set_tempo_from(editor, here->beat, bpm, err));
}

bool rp_type_tempo(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    double bpm = NAN;
    return rp_dialog_ask_number(editor, "Tempo in BPM:", &bpm, err) &&
           (isnan(bpm) || take_tempo(editor, bpm, err));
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
        if (letter != 'i')
            return !letter || take_tempo(editor, tapped_bpm(taps_s, count), err);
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

bool rp_editor_ask_tempo_from(rp_editor *editor, double beat, rp_error *err)
{
    char question[96];
    snprintf(question, sizeof question, "Tempo from bar %s to the next change, in BPM:",
             rp_bar_and_beat(&editor->level.tempo, beat).text);
    double bpm = NAN;
    if (!rp_dialog_ask_number(editor, question, &bpm, err))
        return false;
    if (!isnan(bpm) && beat_here(editor) > beat)
        hold_cursor(editor);
    return isnan(bpm) || set_tempo_from(editor, beat, bpm, err);
}

bool rp_add_tempo_change(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    return expect_tempo(editor, err) && rp_editor_ask_tempo_from(editor, beat_here(editor), err);
}

/* Events that were put on a wrong grid should move with it, and those that were put on the sounds should not.
 */
static bool bend(rp_editor *editor, rp_tempo_map *bent, bool *is_done, rp_error *err)
{
    const size_t count = rp_pin_count_moved(&editor->level, bent);
    const char answer = !count
                            ? 'm'
                            : rp_dialog_choose(editor, "mk",
                                               "That moves the beats of %zu event%s. m: move along; k: keep "
                                               "their times; Esc cancels",
                                               count, count == 1 ? "" : "s");
    *is_done = answer != 0;
    if (answer)
        hold_cursor(editor);
    return !answer || rp_pin_apply(&editor->level, bent, answer == 'k', err);
}

bool rp_editor_pin(rp_editor *editor, double beat, double time_s, rp_error *err)
{
    rp_tempo_map bent;
    bool is_done = false;
    bool ok = rp_tempo_copy(&bent, &editor->level.tempo, err) &&
              rp_tempo_pin(&bent, &(rp_pin){beat, time_s}, 1, err) && bend(editor, &bent, &is_done, err);
    rp_tempo_clear(&bent);
    if (ok && is_done)
        rp_editor_say(editor, "Pinned bar %s at %s", rp_bar_and_beat(&editor->level.tempo, beat).text,
                      rp_clock(time_s, 3).text);
    return ok;
}

bool rp_pin_at_cursor(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    const rp_level *level = &editor->level;
    if (!expect_tempo(editor, err))
        return false;
    const double time_s = rp_editor_time_s(editor);
    char question[64];
    snprintf(question, sizeof question, "At %s falls bar:", rp_clock(time_s, 3).text);
    rp_answer answer;
    snprintf(
        answer.text, sizeof answer.text, "%s",
        rp_bar_and_beat(&level->tempo, rp_tempo_snap(&level->tempo, rp_tempo_beat(&level->tempo, time_s), 1))
            .text);
    rp_position position;
    rp_pin pin;
    return !rp_dialog_amend(editor, question, &answer) ||
           ((rp_position_parse(level, answer.text, RP_ANCHOR_BEAT, &position, err) ||
             rp_fail(err, "that is %s", err->message)) &&
            rp_pin_make(&pin, level, position, time_s, err) && rp_editor_pin(editor, pin.beat, time_s, err));
}

static bool carry_tempo_on(rp_editor *editor, double from_beat, double to_beat, rp_error *err)
{
    rp_tempo_map *map = &editor->level.tempo;
    hold_cursor(editor);
    for (size_t i = 1; i < map->count && map->items[i].beat <= to_beat;) {
        const size_t count = map->count;
        if (map->items[i].beat >= from_beat)
            rp_tempo_remove_change(map, i);
        i += map->count == count;
    }
    return rp_level_follow_anchors(&editor->level, err);
}

bool rp_editor_remove_tempo(rp_editor *editor, double from_beat, double to_beat, rp_error *err)
{
    const rp_tempo_map *map = &editor->level.tempo;
    rp_tempo_map bent;
    bool is_done = false;
    bool ok = rp_tempo_copy(&bent, map, err) && rp_tempo_unpin(&bent, from_beat, to_beat, err);
    const char answer = !ok ? 0
                        : to_beat >= map->items[map->count - 1].beat
                            ? 'c'
                            : rp_dialog_choose(editor, "cs",
                                               "c: the tempo before carries on, and all later beats move; "
                                               "s: straighten, up to the next change; Esc cancels");
    if (answer)
        ok = answer == 'c' ? (is_done = carry_tempo_on(editor, from_beat, to_beat, err))
                           : bend(editor, &bent, &is_done, err);
    rp_tempo_clear(&bent);
    if (ok && is_done)
        rp_editor_say(editor, "%s BPM now runs through bar %s",
                      rp_decimal(rp_tempo_segment_at(map, from_beat)->bpm, 3).text,
                      rp_bar_and_beat(map, to_beat).text);
    return ok;
}

bool rp_remove_tempo_change(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    const rp_tempo_map *map = &editor->level.tempo;
    if (!expect_tempo(editor, err))
        return false;
    double from_s, to_s, beat = rp_tempo_segment_at(map, beat_here(editor))->beat;
    return rp_editor_range(editor, &from_s, &to_s)
               ? rp_editor_remove_tempo(editor, rp_tempo_tidy(map, rp_tempo_beat(map, from_s)),
                                        rp_tempo_tidy(map, rp_tempo_beat(map, to_s)), err)
               : rp_editor_remove_tempo(editor, beat, beat, err);
}

bool rp_load_tempo(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_answer answer;
    if (!editor->sound.path)
        return rp_fail(err, "the level has no song to fit a tempo map to: R loads one");
    if (!rp_dialog_ask(editor, "Take the tempo map from (MIDI, chart or beat list):", &answer))
        return true;
    rp_editor_say(editor, "Listening...");
    rp_draw_editor(editor);
    refresh();
    hold_cursor(editor);
    rp_level score = rp_level_empty();
    rp_beat_config config = rp_beat_defaults();
    config.score = &score;
    rp_input song = {0};
    bool ok = rp_import_score(&score, answer.text, NULL, err) &&
              rp_input_open(&song, editor->sound.path, err) &&
              rp_sync_expect_unchanged(&editor->level, editor->path, &song, err) &&
              rp_beat_analyse(&editor->level, &song, &config, NULL, err);
    if (ok)
        rp_editor_say(editor, "The map fits, with beat 0 at %s; events kept their times",
                      rp_clock(rp_tempo_time_s(&editor->level.tempo, 0), 3).text);
    rp_input_close(&song);
    rp_level_clear(&score);
    return ok;
}
