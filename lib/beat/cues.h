/* cues.h - the measurements by which the tracker chooses and doubts, and the weight of each.
 *
 * A choice is a weighted sum of cues, in log odds. train/fit.py fits the weights and writes cue_weights.c; it
 * reads the names here, and must be run again when a cue or the network changes. */
#ifndef RP_BEAT_CUES_H
#define RP_BEAT_CUES_H

/* That a hypothesis is the tempo that a charter would write. */
enum {
    RP_TEMPO_OCTAVES, /* above a middling tempo */
    RP_TEMPO_OCTAVES_SQUARED,
    RP_TEMPO_OCTAVES_IF_FULL,     /* a wall of sound is counted faster */
    RP_TEMPO_OCTAVES_IF_BUSY,     /* and so is a restless one */
    RP_TEMPO_OCTAVES_IF_SOFT,     /* and music without drums more slowly */
    RP_TEMPO_BEATS,               /* the network's beats are these, no more and no fewer */
    RP_TEMPO_TREBLE,              /* how hard cymbals and snares strike the beats */
    RP_TEMPO_OFF_BEATS,           /* how hard the notes between them are struck */
    RP_TEMPO_ALTERNATION,         /* strong and weak in turn, as eighth notes are and a backbeat is not */
    RP_TEMPO_ALTERNATION_IF_SOFT, /* and no drums to be playing in half time */
    RP_TEMPO_DENSITY,             /* the notes to a beat are far from two */
    RP_TEMPO_HALF_BEAT_REPEATS,
    RP_TEMPO_TWO_BEATS_REPEAT,
    RP_TEMPO_BAR_REPEATS,
    RP_TEMPO_HARMONY_REPEATS, /* after eight bars */
    RP_TEMPO_BAR_CLARITY,
    RP_TEMPO_UNEVENNESS,
    RP_TEMPO_CUES
};

/* That a beat opens a bar. */
enum {
    RP_BAR_NETWORK_ODDS,
    RP_BAR_NETWORK_CHANCE,
    RP_BAR_SPECTRUM_CHANGES, /* from the beat before */
    RP_BAR_BASS_CHANGES,
    RP_BAR_NOTES_CHANGE,  /* from the two beats before */
    RP_BAR_CHORD_CHANGES, /* from the four before */
    RP_BAR_SECTION_STARTS,
    RP_BAR_PHRASE_STARTS, /* a section starts here, and others four or eight bars away */
    RP_BAR_FILL_ENDS,     /* the beats before are not repeated two bars later, and these are */
    RP_BAR_CUES
};

/* That the beats are on time, if the tempo is right. */
enum {
    RP_LOCK_ALWAYS,
    RP_LOCK_SUPPORT,   /* the mean confidence of the passages */
    RP_LOCK_OVERRULED, /* the share of clearly tracked beats that the grid misses */
    RP_LOCK_LOOSE,     /* the share of the song whose attacks are off the grid */
    RP_LOCK_CHANGES,   /* of tempo */
    RP_LOCK_CUES
};

/* That the bar lines are right, if the beats are. */
enum {
    RP_METER_ALWAYS,
    RP_METER_MARGIN,   /* over the next best place for them */
    RP_METER_DISSENT,  /* the share of the song that prefers another */
    RP_METER_RESTARTS, /* there are short bars or changes of meter */
    RP_METER_CUES
};

/* That an onset is a note of the tune. */
enum {
    RP_NOTE_ALWAYS,
    RP_NOTE_NEW_TONE,
    RP_NOTE_NEW_HIGH_TONE,
    RP_NOTE_TONES_RING, /* a new one stands out less among many */
    RP_NOTE_LOW_NOTE_ENDS,
    RP_NOTE_HIGH_NOTE_ENDS,
    RP_NOTE_LOW_STROKE,
    RP_NOTE_HIGH_STROKE,
    RP_NOTE_BASS_STARTS,
    RP_NOTE_BASS_SOUNDS,
    RP_NOTE_CUES
};

extern const double rp_tempo_weights[RP_TEMPO_CUES], rp_bar_weights[RP_BAR_CUES],
    rp_lock_weights[RP_LOCK_CUES], rp_meter_weights[RP_METER_CUES], rp_note_weights[RP_NOTE_CUES];

static inline double rp_cues_weigh(const double *cues, const double *weights, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += cues[i] * weights[i];
    return sum;
}

#endif
