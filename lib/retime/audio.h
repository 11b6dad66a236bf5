/* audio.h - carry a level onto a new recording of its music.
 * After a failure the level is fit only to be cleared. */
#ifndef RP_RETIME_AUDIO_H
#define RP_RETIME_AUDIO_H

#include "beat/config.h"
#include "level/level.h"

/* Music of the new recording for which the level has no events. */
typedef struct rp_empty_passage {
    double from_s, to_s;
} rp_empty_passage;

typedef struct rp_empty_passages {
    rp_empty_passage *items;
    size_t count, capacity;
} rp_empty_passages;

/* Starts zeroed. */
typedef struct rp_repair_report {
    rp_text story; /* what was found, in words that follow the sound's name; empty for the level's own file */
    size_t unplaced_count; /* events that were set aside although their music may still be there */
    size_t offered_count;  /* copies that wait aside, for passages that are repeated */
    rp_empty_passages empty;
} rp_repair_report;

void rp_repair_report_clear(rp_repair_report *report);

/* Sets all of `audio` but its path, and moves the tempo map, events and analysis. Another song is refused if
 * `arrangement` is NULL; otherwise its beats are found with those settings, and events keep theirs. */
bool rp_retime_onto_audio(rp_level *level, rp_input *sound, const rp_beat_config *arrangement,
                          rp_repair_report *report, rp_error *err);
/* With no sound at hand: moves the tempo map and events from the recording that `from` describes onto that of
 * `other`, by the two fingerprints. Leaves `audio` and `analysis` alone. Fails if either has none, or they
 * are of two songs. */
bool rp_retime_onto_level(rp_level *level, const rp_level *from, const rp_level *other, rp_error *err);

#endif
