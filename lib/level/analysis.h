/* analysis.h - the `analysis` member: what was heard in the audio. Times are the song's. */
#ifndef RP_LEVEL_ANALYSIS_H
#define RP_LEVEL_ANALYSIS_H

#include "base/table.h"
#include "level/tempo.h"

typedef struct rp_level rp_level;

#define RP_MAX_ONSETS 2000000
#define RP_MAX_PITCH 127

typedef enum rp_band { RP_BAND_LOW, RP_BAND_MIDDLE, RP_BAND_HIGH } rp_band;

/* Each item opens with the number by which it is ordered, and closes with `source`: its place in the level's
 * list, from 1; or 0 for one that is newly heard. */

typedef struct rp_onset {
    double time_s;
    double strength; /* 0 to 1 */
    rp_band band;
    double sustain_s; /* how long the note that starts here goes on; 0 for a hit */
    double salience;  /* how much it sounds like a note of the tune, up to 1; 0 if that is not known */
    int pitch;        /* the MIDI number of the clearest note that starts here, or 0 */
    double length_s;  /* how long that one sounds */
    double bass_s;    /* how long a low note that starts here is held, or 0 */
    size_t source;
} rp_onset;

typedef struct rp_section {
    double start_s, end_s;
    double energy;  /* 0 to 1 */
    char label[32]; /* "A", "B"...: sections that repeat one another share it */
    size_t source;
} rp_section;

typedef struct rp_passage {
    double start_s, end_s, confidence;
    size_t source;
} rp_passage;

typedef struct rp_tempo_candidate {
    double bpm, score;
    size_t source;
} rp_tempo_candidate;

/* Starts zeroed. Onsets, sections and passages are in order of time. */
typedef struct rp_analysis {
    bool has_confidence;
    double confidence; /* 0 to 1 */
    struct {
        rp_tempo_candidate *items;
        size_t count, capacity;
    } candidates;
    struct {
        rp_passage *items;
        size_t count, capacity;
    } passages;
    struct {
        rp_section *items;
        size_t count, capacity;
    } sections;
    struct {
        rp_onset *items;
        size_t count, capacity;
    } onsets;
    rp_tempo_map tempo; /* as the beat tracker heard it, whatever the level's is; empty if it is not known */
    char *fingerprint;  /* owned, or NULL: text that lib/sync makes and reads */
} rp_analysis;

/* A copy of the level's, to change or to keep. On failure *analysis is zeroed. */
bool rp_analysis_load(rp_analysis *analysis, const rp_level *level, rp_error *err);
/* Replaces the members that the struct knows, and keeps the others. Those of an item go to the items that
 * came from it, or if the whole list is new, to the nearest. */
bool rp_analysis_store(const rp_analysis *analysis, rp_level *level, rp_error *err);
/* NULL if there are no onsets. */
const rp_onset *rp_analysis_nearest_onset(const rp_analysis *analysis, double time_s);
void rp_analysis_clear(rp_analysis *analysis);
/* For the table of members: numbers and orders the items that have been read. */
rp_finisher rp_analysis_finish;

#endif
