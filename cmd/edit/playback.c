#include "edit/commands.h"

#include "edit/grid.h"

static const double RATE_STEP = 0.25;

bool rp_playback_pause(rp_editor *editor, rp_error *err)
{
    rp_position here = rp_grid_here(editor);
    rp_player_pause(editor->sound.player);
    return rp_editor_go(editor, here, err);
}

static bool play_from(rp_editor *editor, double time_s, rp_error *err)
{
    return rp_player_seek(editor->sound.player, time_s, err) && rp_player_play(editor->sound.player, err);
}

bool rp_play_or_pause(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    if (rp_editor_is_playing(editor))
        return rp_playback_pause(editor, err);
    double time_s = rp_editor_time_s(editor);
    return play_from(editor, time_s < rp_editor_duration_s(editor) - RP_BEAT_WITHOUT_TEMPO_S ? time_s : 0,
                     err);
}

bool rp_toggle_loop(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    double from_s, to_s;
    if (editor->is_looping) {
        editor->is_looping = false;
        return rp_player_set_loop(editor->sound.player, 0, 0, err);
    }
    if (!rp_editor_range(editor, &from_s, &to_s))
        return rp_fail(err, "mark a range to loop: press v, then move the cursor");
    editor->range_s[0] = from_s;
    editor->range_s[1] = to_s;
    editor->is_marking = false;
    editor->is_looping = rp_player_set_loop(editor->sound.player, from_s, to_s, err);
    return editor->is_looping && play_from(editor, from_s, err);
}

bool rp_change_rate(rp_editor *editor, int faster, rp_error *err)
{
    editor->sound.rate =
        rp_clamp(editor->sound.rate + faster * RATE_STEP, RP_PLAYER_MIN_RATE, RP_PLAYER_MAX_RATE);
    return rp_player_set_rate(editor->sound.player, editor->sound.rate, err);
}

bool rp_toggle_hearing(rp_editor *editor, int what, rp_error *err)
{
    bool *is_on = what == RP_HEAR_METRONOME ? &editor->sound.has_metronome : &editor->sound.has_event_sounds;
    *is_on = !*is_on;
    return rp_edit_sound_score(&editor->sound, &editor->course, rp_editor_duration_s(editor), err);
}
