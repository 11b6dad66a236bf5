/* midi_stems.h - which instrument each part of a MIDI file is, for the generator. Private. */
#ifndef RP_CHARTS_MIDI_STEMS_H
#define RP_CHARTS_MIDI_STEMS_H

#include "charts/midi.h"
#include "level/stems.h"

/* The pitched notes of a track, or of a channel. Starts zeroed. */
typedef struct rp_midi_voice {
    rp_role role;
    double notes, chords, pitch_sum;
    int64_t last_tick;
} rp_midi_voice;

/* RP_ROLE_OTHER if the track's name does not tell. */
rp_role rp_midi_role_named(const char *name);
void rp_midi_voice_add(rp_midi_voice *voice, const rp_midi_note *note);
/* Makes the low ones of those with no role the bass; and one the lead, unless there is one. */
void rp_midi_voices_cast(rp_midi_voice *voices, size_t count);

#endif
