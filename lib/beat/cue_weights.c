/* Written by train/fit.py. */
#include "beat/cues.h"

/* clang-format off */
const double rp_bar_weights[RP_BAR_CUES] = {
    [RP_BAR_NETWORK_ODDS] = 0.143,
    [RP_BAR_NETWORK_CHANCE] = 0.819,
    [RP_BAR_SPECTRUM_CHANGES] = 0.153,
    [RP_BAR_BASS_CHANGES] = 0.257,
    [RP_BAR_NOTES_CHANGE] = 0.210,
    [RP_BAR_CHORD_CHANGES] = 0.205,
    [RP_BAR_SECTION_STARTS] = 0.219,
    [RP_BAR_PHRASE_STARTS] = 0.312,
    [RP_BAR_FILL_ENDS] = 0.361,
};

const double rp_tempo_weights[RP_TEMPO_CUES] = {
    [RP_TEMPO_OCTAVES] = 0.020,
    [RP_TEMPO_OCTAVES_SQUARED] = -1.097,
    [RP_TEMPO_OCTAVES_IF_FULL] = 2.574,
    [RP_TEMPO_OCTAVES_IF_BUSY] = 0.555,
    [RP_TEMPO_OCTAVES_IF_SOFT] = -0.884,
    [RP_TEMPO_BEATS] = 6.865,
    [RP_TEMPO_TREBLE] = 2.375,
    [RP_TEMPO_OFF_BEATS] = 0.935,
    [RP_TEMPO_ALTERNATION] = -1.180,
    [RP_TEMPO_ALTERNATION_IF_SOFT] = -7.292,
    [RP_TEMPO_DENSITY] = -0.523,
    [RP_TEMPO_HALF_BEAT_REPEATS] = -6.188,
    [RP_TEMPO_TWO_BEATS_REPEAT] = 4.873,
    [RP_TEMPO_BAR_REPEATS] = 3.030,
    [RP_TEMPO_HARMONY_REPEATS] = 4.766,
    [RP_TEMPO_BAR_CLARITY] = 0.842,
    [RP_TEMPO_UNEVENNESS] = -2.311,
};

const double rp_lock_weights[RP_LOCK_CUES] = {
    [RP_LOCK_ALWAYS] = 4.145,
    [RP_LOCK_SUPPORT] = 1.457,
    [RP_LOCK_OVERRULED] = 0.878,
    [RP_LOCK_LOOSE] = 1.502,
    [RP_LOCK_CHANGES] = -2.703,
};

const double rp_meter_weights[RP_METER_CUES] = {
    [RP_METER_ALWAYS] = -0.140,
    [RP_METER_MARGIN] = 1.912,
    [RP_METER_DISSENT] = -0.672,
    [RP_METER_RESTARTS] = -9.254,
};
