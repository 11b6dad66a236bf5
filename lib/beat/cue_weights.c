/* Written by train/fit.py. */
#include "beat/cues.h"

/* clang-format off */
const double rp_bar_weights[RP_BAR_CUES] = {
    [RP_BAR_NETWORK_ODDS] = 0.126,
    [RP_BAR_NETWORK_CHANCE] = 0.702,
    [RP_BAR_SPECTRUM_CHANGES] = -0.079,
    [RP_BAR_BASS_CHANGES] = 0.223,
    [RP_BAR_NOTES_CHANGE] = 0.260,
    [RP_BAR_CHORD_CHANGES] = 0.128,
    [RP_BAR_SECTION_STARTS] = 0.169,
    [RP_BAR_PHRASE_STARTS] = 0.203,
    [RP_BAR_FILL_ENDS] = 0.534,
};

const double rp_tempo_weights[RP_TEMPO_CUES] = {
    [RP_TEMPO_OCTAVES] = 0.010,
    [RP_TEMPO_OCTAVES_SQUARED] = -1.080,
    [RP_TEMPO_OCTAVES_IF_FULL] = 2.786,
    [RP_TEMPO_OCTAVES_IF_BUSY] = 0.879,
    [RP_TEMPO_OCTAVES_IF_SOFT] = -0.796,
    [RP_TEMPO_BEATS] = 6.755,
    [RP_TEMPO_TREBLE] = 2.489,
    [RP_TEMPO_OFF_BEATS] = 0.934,
    [RP_TEMPO_ALTERNATION] = -1.029,
    [RP_TEMPO_ALTERNATION_IF_SOFT] = -6.408,
    [RP_TEMPO_DENSITY] = -0.509,
    [RP_TEMPO_HALF_BEAT_REPEATS] = -6.239,
    [RP_TEMPO_TWO_BEATS_REPEAT] = 4.724,
    [RP_TEMPO_BAR_REPEATS] = 2.998,
    [RP_TEMPO_HARMONY_REPEATS] = 4.507,
    [RP_TEMPO_BAR_CLARITY] = 1.152,
    [RP_TEMPO_UNEVENNESS] = -2.568,
};

const double rp_lock_weights[RP_LOCK_CUES] = {
    [RP_LOCK_ALWAYS] = 3.979,
    [RP_LOCK_SUPPORT] = 1.331,
    [RP_LOCK_OVERRULED] = 0.121,
    [RP_LOCK_LOOSE] = 9.732,
    [RP_LOCK_CHANGES] = -2.537,
};

const double rp_meter_weights[RP_METER_CUES] = {
    [RP_METER_ALWAYS] = 0.536,
    [RP_METER_MARGIN] = 1.770,
    [RP_METER_DISSENT] = -2.286,
    [RP_METER_RESTARTS] = -8.027,
};

const double rp_note_weights[RP_NOTE_CUES] = {
    [RP_NOTE_ALWAYS] = -3.744,
    [RP_NOTE_NEW_TONE] = 6.548,
    [RP_NOTE_NEW_HIGH_TONE] = 4.089,
    [RP_NOTE_TONES_RING] = -6.180,
    [RP_NOTE_LOW_NOTE_ENDS] = 0.334,
    [RP_NOTE_HIGH_NOTE_ENDS] = 1.260,
    [RP_NOTE_LOW_STROKE] = 0.092,
    [RP_NOTE_HIGH_STROKE] = -0.452,
    [RP_NOTE_BASS_STARTS] = 0.037,
    [RP_NOTE_BASS_SOUNDS] = 0.302,
};
