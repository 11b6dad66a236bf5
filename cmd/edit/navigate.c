/* Commands that move the cursor and the view. */
#include "edit/commands.h"

#include "edit/dialog.h"
#include "edit/grid.h"
#include "edit/screen.h"

#include <math.h>

static const double SAME_MOMENT_S = 2e-6;
static const double FINEST_COLUMN_S = 1.0 / 192000;

static const char *way(int direction)
{
    return direction > 0 ? "later" : "earlier";
}

/* Whether `time_s` lies that way from the cursor, and nearer than `best_s`, which may be NAN. */
static bool is_nearer(double time_s, double cursor_s, int direction, double best_s)
{
    return (time_s - cursor_s) * direction > SAME_MOMENT_S && !((best_s - time_s) * direction <= 0);
}

bool rp_step(rp_editor *editor, int direction, rp_error *err)
{
    return rp_editor_go(editor, rp_grid_next(editor, direction), err);
}

bool rp_jump_bar(rp_editor *editor, int direction, rp_error *err)
{
    const rp_tempo_map *tempo = &editor->level.tempo;
    if (!tempo->count)
        return rp_editor_go(
            editor,
            (rp_position){RP_ANCHOR_TIME,
                          rp_editor_time_s(editor) + direction * RP_DEFAULT_METER * RP_BEAT_WITHOUT_TEMPO_S},
            err);
    rp_position here = rp_grid_here(editor);
    double beat = rp_level_point(&editor->level, here.coordinate, here.value).beat;
    /* While it plays, going back must outrun the music. */
    double back_beats = rp_editor_is_playing(editor) ? 1.5 : 1e-4;
    beat = direction > 0 ? rp_tempo_bar_at(tempo, beat).end_beat
                         : rp_tempo_bar_at(tempo, beat - back_beats).start_beat;
    return rp_editor_go(editor, (rp_position){RP_ANCHOR_BEAT, beat}, err);
}

bool rp_jump_onset(rp_editor *editor, int direction, rp_error *err)
{
    double cursor_s = rp_editor_time_s(editor), best_s = NAN;
    for (size_t i = 0; i < editor->level.analysis.onsets.count; i++)
        if (is_nearer(editor->level.analysis.onsets.items[i].time_s, cursor_s, direction, best_s))
            best_s = editor->level.analysis.onsets.items[i].time_s;
    return isnan(best_s) ? rp_fail(err, "there is no %s onset", way(direction))
                         : rp_editor_go(editor, (rp_position){RP_ANCHOR_TIME, best_s}, err);
}

static bool go_to_event(rp_editor *editor, const rp_event *event, rp_error *err)
{
    return rp_editor_go(editor, (rp_position){event->anchor, rp_point_get(event->at, event->anchor)}, err);
}

bool rp_jump_event(rp_editor *editor, int direction, rp_error *err)
{
    const rp_events *events = &editor->level.events;
    size_t index =
        rp_events_first_from(events, rp_editor_time_s(editor) + direction * SAME_MOMENT_S) - (direction < 0);
    return index < events->count ? go_to_event(editor, &events->items[index], err)
                                 : rp_fail(err, "there is no %s event", way(direction));
}

/* After the last it starts again, with one that is about the whole level if there is one. */
bool rp_jump_finding(rp_editor *editor, int direction, rp_error *err)
{
    if (!editor->findings.count)
        return rp_fail(err, "there are no findings");
    const rp_finding *next = NULL, *first = editor->findings.items;
    double cursor_s = rp_editor_time_s(editor);
    for (size_t i = 0; i < editor->findings.count; i++) {
        const rp_finding *finding = &editor->findings.items[i];
        if (is_nearer(finding->time_s, cursor_s, direction, next ? next->time_s : NAN))
            next = finding;
        if (isnan(finding->time_s) || finding->time_s < first->time_s)
            first = finding;
    }
    next = next ? next : first;
    rp_editor_say(editor, "%s: %s", rp_check_names[next->check], rp_text_string(&next->message));
    editor->message_is_bad = true;
    if (next->event)
        return go_to_event(editor, next->event, err);
    return rp_editor_go(editor, (rp_position){RP_ANCHOR_TIME, isnan(next->time_s) ? 0 : next->time_s}, err);
}

bool rp_jump_to_end(rp_editor *editor, int direction, rp_error *err)
{
    return rp_editor_go(editor,
                        (rp_position){RP_ANCHOR_TIME, direction > 0 ? rp_editor_duration_s(editor) : 0}, err);
}

bool rp_jump_typed(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_answer answer;
    rp_position position;
    if (!rp_dialog_ask(editor, "Go to a time (1:23.5), an x (x5000), a beat (16b) or a bar (5:1b):", &answer))
        return true;
    if (!rp_position_parse(&editor->level, answer.text, RP_ANCHOR_TIME, &position, err))
        return rp_fail(err, "that is %s", err->message);
    return rp_editor_go(editor, position, err);
}

bool rp_zoom(rp_editor *editor, int closer, rp_error *err)
{
    (void)err;
    double duration_s = rp_editor_duration_s(editor), cursor_s = rp_editor_time_s(editor);
    /* The cursor stays in the middle, so the longer side decides. */
    double whole_s = fmax(cursor_s, duration_s - cursor_s) * 2 / (COLS - 2);
    double finest_s = editor->sound.song ? 1.0 / rp_song_rate_hz(editor->sound.song) : FINEST_COLUMN_S;
    editor->column_s =
        closer ? rp_clamp(ldexp(editor->column_s, -closer), finest_s, duration_s * 2 / (COLS - 2)) : whole_s;
    return true;
}
