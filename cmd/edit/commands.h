/* commands.h - what the keys and the mouse do. A direction is 1 or -1. */
#ifndef RP_EDIT_COMMANDS_H
#define RP_EDIT_COMMANDS_H

#include "edit/editor.h"

/* navigate.c: the steps and jumps take a direction, where they have one. */
rp_command rp_step, rp_jump_bar, rp_jump_onset, rp_jump_event, rp_jump_finding, rp_jump_to_end, rp_jump_typed;
rp_command rp_zoom; /* 1 is closer, and 0 shows the whole song */

/* playback.c */
enum { RP_HEAR_METRONOME, RP_HEAR_EVENTS };
rp_command rp_toggle_hearing; /* takes one of those */
rp_command rp_play_or_pause, rp_toggle_loop;
rp_command rp_change_rate; /* 1 is faster */
/* Leaves the cursor on the grid line nearest to what was last heard. */
bool rp_playback_pause(rp_editor *editor, rp_error *err);

/* playtest.c: runs rp-play on the level as it is in the editor, from the cursor, and waits for it to end. */
rp_command rp_playtest;

/* timing.c: these re-time the level, as rp-respeed does. */
rp_command rp_type_speed, rp_reload_audio;

/* tempo.c */
rp_command rp_set_first_beat, rp_type_tempo, rp_tap_tempo, rp_load_tempo;
rp_command rp_add_tempo_change, rp_remove_tempo_change, rp_pin_at_cursor;
rp_command rp_change_octave; /* 1 doubles the tempo and -1 halves it; events keep their times */
/* For the mouse as well. The level must have a tempo. */
bool rp_editor_ask_tempo_from(rp_editor *editor, double beat, rp_error *err);
bool rp_editor_pin(rp_editor *editor, double beat, double time_s, rp_error *err);
bool rp_editor_remove_tempo(rp_editor *editor, double from_beat, double to_beat, rp_error *err);

/* events.c */
rp_command rp_place_kind;               /* takes an rp_kind */
rp_command rp_place_declared;           /* takes the index of one of the designer's types */
rp_command rp_choose_color;             /* takes an rp_color: for new events, and for the selected ones */
rp_command rp_nudge, rp_stretch_length; /* take a direction, and go one step of the grid */
rp_command rp_raise;                    /* takes a direction */
rp_command rp_place_named, rp_set_member, rp_delete, rp_generate;
/* Moves the targets by a distance. */
bool rp_editor_shift(rp_editor *editor, rp_position distance, rp_error *err);

/* clipboard.c: the first event is pasted on the cursor, and the others keep their distance in beats. */
rp_command rp_copy, rp_cut, rp_paste;

#endif
