/* tempo_fit.h - weigh tempo maps against a recording's analysis, and repair a wrong one.
 *
 * There are two sources. The onsets time a grid to the millisecond, but tell poorly which of its lines is
 * the beat. The beat tracker knows that, but now and then slips, or counts in another meter. */
#ifndef RP_BEAT_TEMPO_FIT_H
#define RP_BEAT_TEMPO_FIT_H

#include "level/analysis.h"

/* A beat of some map, and its bar. */
typedef struct rp_map_beat {
    double time_s, period_s;
    double bar_s, meter;
} rp_map_beat;

typedef struct rp_evidence {
    const rp_analysis *analysis; /* borrowed */
    double tolerance_s;
    rp_onset *onsets;   /* owned: the analysis's, or in a very long song the strongest of each few */
    rp_map_beat *heard; /* owned: the tracker's beat nearest to each onset; or NULL */
    size_t count;
    double beat_weight; /* of the onsets in a mean beat */
} rp_evidence;

typedef enum rp_refutation {
    RP_NOT_REFUTED,
    RP_REFUTED_BY_TRACKER, /* the map sits on onsets too, but its beats are not those that were heard */
    RP_REFUTED_BY_ONSETS
} rp_refutation;

/* Whether the map has the tracker's beats, or half or twice as many, wherever there is an onset. */
bool rp_evidence_is_heard(const rp_tempo_map *map, const rp_analysis *analysis, double tolerance_s);

/* The analysis must have onsets. Clear the evidence even after a failure. */
bool rp_evidence_gather(rp_evidence *evidence, const rp_analysis *analysis, double tolerance_s,
                        rp_error *err);
/* What the onsets and the tracker give a map: up to about 1 for each beat that it has right. A lag within the
 * tolerance costs nothing. */
double rp_evidence_score(const rp_evidence *evidence, const rp_tempo_map *map);
/* Whether `map` is clearly wrong and `rival` right, where the two differ by more than the tolerance. */
rp_refutation rp_evidence_refutes(const rp_evidence *evidence, const rp_tempo_map *map,
                                  const rp_tempo_map *rival);
/* By how many standard deviations `rival` fits better there. */
double rp_evidence_lead(const rp_evidence *evidence, const rp_tempo_map *map, const rp_tempo_map *rival);
/* The onsets, from *first up to *end, of the passage that sits worst on the map. It may be empty. */
void rp_evidence_worst_passage(const rp_evidence *evidence, const rp_tempo_map *map, size_t *first,
                               size_t *end);
void rp_evidence_clear(rp_evidence *evidence);

/* How any new tempo is counted, against the beats that were heard. */
typedef enum rp_counting {
    RP_COUNTING_LIKELIEST,
    RP_COUNTING_DOUBLE,
    RP_COUNTING_HALF,
    RP_COUNTING_BY_BARS,   /* a bar that was heard has as many beats as the map's meter says */
    RP_COUNTING_BY_ONSETS, /* as if the tracker had heard nothing */
    RP_COUNTING_COUNT
} rp_counting;

/* Leaves *mended empty unless the evidence refutes `map`. Otherwise it has the map's beats, meters, pauses
 * and warps at their right times, and none of its other members. Clear *mended even after a failure. */
bool rp_tempo_repair(rp_tempo_map *mended, const rp_tempo_map *map, const rp_evidence *evidence,
                     rp_counting counting, rp_error *err);

/* Makes *shifted the map about `shift_s` later, exactly on the onsets there. Both of these leave it empty if
 * its times would be out of range. */
bool rp_tempo_shift(rp_tempo_map *shifted, const rp_tempo_map *map, const rp_evidence *evidence,
                    double shift_s, rp_error *err);
/* The same, to where the map fits best, of the places at which its time `start_s` is near the first onset. */
bool rp_tempo_slide(rp_tempo_map *slid, const rp_tempo_map *map, const rp_evidence *evidence, double start_s,
                    rp_error *err);

/* A short stretch of a map, outside of which every beat may be right. */
typedef enum rp_kink {
    RP_KINK_OPENING, /* up to a change of tempo */
    RP_KINK_ENDING,  /* from one */
    RP_KINK_SLIP,    /* from one near the end to the next, which leaves the ending shifted */
    RP_KINK_DETOUR,  /* on both sides of one, from the change before to the change after */
    RP_KINK_COUNT
} rp_kink;

/* Makes *rival the map without the change that opens segment `index`, and with the beats outside the stretch
 * where they were. Leaves it empty if there is no such short stretch. Clear it even after a failure. */
bool rp_tempo_straighten(rp_tempo_map *rival, const rp_tempo_map *map, const rp_evidence *evidence,
                         size_t index, rp_kink kink, rp_error *err);

#endif
