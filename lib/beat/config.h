/* config.h - what a designer can tell the beat finder. */
#ifndef RP_BEAT_CONFIG_H
#define RP_BEAT_CONFIG_H

#include <stdbool.h>
#include <stddef.h>

#define RP_BEAT_MIN_BPM 10
#define RP_BEAT_MAX_BPM 1000
#define RP_BEAT_MAX_METER 32
#define RP_BEAT_MAX_DURATION_S (6 * 3600)
#define RP_BEAT_MIN_TAPS 4
#define RP_BEAT_LEAD_S 0.04 /* the first beat may come this long before its sound is audible */

typedef struct rp_beat_config {
    double bpm;              /* NAN: find it. 0: the level gets no tempo. */
    double offset_s;         /* the time of beat 0, which starts a bar. NAN: find it. */
    int meter;               /* beats in a bar. 0: find it. */
    double min_bpm, max_bpm; /* the range searched */

    /* Corrections to what is found, or to a level's own grid, in the order in which they apply. */
    int octaves;        /* 1 doubles the tempo and -1 halves it */
    bool off_beat;      /* moves every beat by half a beat */
    int downbeat_shift; /* moves the bar lines this many beats later */

    const double *taps_s; /* borrowed; ascending times of consecutive beats, anywhere in the song */
    size_t tap_count;     /* 0, or RP_BEAT_MIN_TAPS at least */

    /* Borrowed, or NULL: a level that has the composer's tempo map, which is taken as it is. See
     * known_tempo.h. */
    const struct rp_level *score;

    /* May be NULL. Called now and then, on the caller's thread, with a fraction from 0 to 1. */
    void (*progress)(const char *activity, double fraction);
} rp_beat_config;

/* Finds everything, from 40 to 240 BPM. */
rp_beat_config rp_beat_defaults(void);

#endif
