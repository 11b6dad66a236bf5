#include "edit/editor.h"

#include "check/check.h"
#include "document/document.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A level with no song has this much room after its last event. */
static const double OPEN_ROOM_S = 60;

void rp_editor_say(rp_editor *editor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(editor->message, sizeof editor->message, format, arguments);
    va_end(arguments);
    editor->message_is_bad = false;
}

void rp_editor_complain(rp_editor *editor, const rp_error *err)
{
    rp_editor_say(editor, "%s", err->message);
    editor->message_is_bad = true;
}

static void forget_derived(rp_editor *editor)
{
    rp_findings_clear(&editor->findings);
    rp_course_clear(&editor->course);
}

static void measure_events(rp_editor *editor)
{
    editor->last_event_s = editor->longest_event_s = 0;
    for (size_t i = 0; i < editor->level.events.count; i++) {
        const rp_event *event = &editor->level.events.items[i];
        editor->last_event_s = fmax(editor->last_event_s, rp_event_end_time_s(event));
    }
    for (size_t i = 0; i < editor->course.pieces.count; i++) {
        const rp_piece *piece = &editor->course.pieces.items[i];
        editor->longest_event_s = fmax(editor->longest_event_s, piece->end_s - piece->time_s);
    }
}

bool rp_editor_refresh(rp_editor *editor, rp_error *err)
{
    const rp_text *text = &editor->history.current;
    bool was_modified = editor->is_modified;
    editor->is_modified = strcmp(rp_text_string(text), rp_text_string(&editor->saved_text)) != 0;
    editor->recovery_is_stale = editor->is_modified || was_modified;
    if (editor->cursor.coordinate == RP_ANCHOR_BEAT && !editor->level.tempo.count)
        editor->cursor = (rp_position){RP_ANCHOR_TIME, 0};

    forget_derived(editor);
    editor->findings = (rp_findings){.level = &editor->level, .path = editor->path};
    if (!rp_course_build(&editor->course, &editor->level, err) ||
        !rp_check_document(&editor->findings, RP_DEFAULT_TOLERANCE_MS, err))
        return false;
    measure_events(editor);
    editor->warning_count = 0;
    for (size_t i = 0; i < editor->findings.count; i++)
        editor->warning_count += rp_check_is_warning(editor->findings.items[i].check);
    if (!rp_edit_sound_score(&editor->sound, &editor->course, rp_editor_duration_s(editor), err))
        rp_editor_complain(editor, err); /* a missing sound file must not stop the editing */
    return true;
}

bool rp_editor_restore(rp_editor *editor, rp_error *err)
{
    rp_level level;
    forget_derived(editor);
    if (!rp_level_parse(&level, editor->history.current.bytes, editor->history.current.length, err))
        return false;
    level.folder = editor->level.folder;
    editor->level.folder = NULL;
    rp_level_clear(&editor->level);
    editor->level = level;
    return rp_editor_refresh(editor, err);
}

static bool record(rp_editor *editor, rp_error *err)
{
    rp_text text = {0};
    rp_level_write(&text, &editor->level);
    bool ok = rp_text_ok(&text, err) && rp_history_record(&editor->history, &text, err);
    rp_text_clear(&text);
    return ok;
}

bool rp_editor_end_change(rp_editor *editor, bool ok, rp_error *err)
{
    size_t steps = editor->history.done;
    if (ok && rp_level_settle(&editor->level, err) && record(editor, err) && rp_editor_refresh(editor, err))
        return true;
    rp_editor_complain(editor, err);
    return (editor->history.done == steps || rp_history_undo(&editor->history, err)) &&
           rp_editor_restore(editor, err);
}

double rp_editor_duration_s(const rp_editor *editor)
{
    double song_s =
        fmax(editor->level.audio.duration_s, editor->sound.song ? rp_song_decoded_s(editor->sound.song) : 0);
    return song_s > 0 ? fmax(song_s, editor->last_event_s) : editor->last_event_s + OPEN_ROOM_S;
}

bool rp_editor_is_playing(const rp_editor *editor)
{
    return rp_player_is_playing(editor->sound.player);
}

double rp_editor_time_s(const rp_editor *editor)
{
    if (rp_editor_is_playing(editor))
        return rp_player_time_s(editor->sound.player);
    return rp_level_point(&editor->level, editor->cursor.coordinate, editor->cursor.value).time_s;
}

bool rp_editor_go(rp_editor *editor, rp_position position, rp_error *err)
{
    rp_point point;
    if (!rp_level_locate(&editor->level, position.coordinate, position.value, &point, err))
        return false;
    const rp_events *events = &editor->level.events;
    double first_s = events->count ? fmin(events->items[0].at.time_s, 0) : 0;
    bool knows_end = editor->level.audio.duration_s > 0 || editor->sound.peaks.is_whole;
    double time_s = rp_clamp(point.time_s, first_s, knows_end ? rp_editor_duration_s(editor) : RP_MAX_TIME_S);
    editor->cursor = time_s == point.time_s ? position : (rp_position){RP_ANCHOR_TIME, time_s};
    return !rp_editor_is_playing(editor) || rp_player_seek(editor->sound.player, time_s, err);
}

bool rp_editor_range(const rp_editor *editor, double *from_s, double *to_s)
{
    double second_s = editor->is_marking ? rp_editor_time_s(editor) : editor->range_s[1];
    *from_s = fmin(editor->range_s[0], second_s);
    *to_s = fmax(editor->range_s[0], second_s);
    return !isnan(editor->range_s[0]) && *from_s < *to_s;
}

void rp_editor_clear(rp_editor *editor)
{
    rp_song_scan_abandon(editor->scan);
    forget_derived(editor);
    rp_edit_sound_close(&editor->sound);
    rp_level_clear(&editor->level);
    rp_history_clear(&editor->history);
    rp_text_clear(&editor->saved_text);
    rp_events_clear(&editor->clipboard);
    rp_index_clear(&editor->selected);
    free((void *)editor->targets.ids);
    free(editor->path);
    free(editor->recovery_path);
}
