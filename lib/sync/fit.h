/* fit.h - how well a tempo map fits the onsets of a recording, and what would fit better. */
#ifndef RP_SYNC_FIT_H
#define RP_SYNC_FIT_H

#include "level/level.h"

#define RP_FIT_BLUR_S 0.012      /* an onset this far from a line counts for nothing */
#define RP_FIT_WIDE_BLUR_S 0.025 /* while the tempo is still sought */
#define RP_FIT_CLEAR_CHANCES 7   /* standard deviations above chance that a better fit must reach */
#define RP_FIT_FAIR_CHANCES 4    /* and from which a map has a pulse at all */
#define RP_FIT_WRONG_SHARE 0.55  /* of the better fit's merit, under which a map is wrong */

/* What the map puts at a time really sounds at offset_s + ratio * time. */
typedef struct rp_fit {
    double ratio, offset_s;
    bool is_wrong;  /* the onsets leave no doubt that this fits and the map does not */
    bool has_pulse; /* one or the other fits; if neither does, the onsets cannot tell */
} rp_fit;

/* How an onset falls among the beats and their halves, thirds and quarters. */
typedef struct rp_onset_fit {
    double weight;           /* the most that it can earn */
    double excess, variance; /* what it earns over one that fell at random, and how much that would vary */
    double late_s, pull;     /* against the nearest line, and its weight in a least-squares fit */
} rp_onset_fit;

double rp_fit_weight(const rp_onset *onset);
rp_onset_fit rp_fit_onset(const rp_tempo_map *map, rp_fit fit, const rp_onset *onset, double blur_s);
/* What is left to mend, by least squares on the onsets that are near a line. The ratio stretches only the
 * map's times from `from_s` to `to_s`. */
rp_fit rp_fit_residue(const rp_tempo_map *map, rp_fit fit, const rp_onset *first, size_t count, double from_s,
                      double to_s, double blur_s);

/* Only a map of one tempo is tried at other tempos. A fit that is not wrong is the map's own. */
rp_fit rp_fit_tempo(const rp_tempo_map *map, const rp_analysis *analysis);
/* The offset, within half a second, that lays the most of the ascending times on onsets. */
rp_fit rp_fit_times(const double *times_s, size_t count, const rp_analysis *analysis);
/* For a level with no fingerprint: a file is another song if neither its length nor its tempo is the old
 * one's. */
bool rp_fit_says_other_song(rp_fit fit, const rp_recording *old, double duration_s);
double rp_fit_time_s(rp_fit fit, double time_s);
/* Whether the map is one tempo throughout, with no pause or warp. */
bool rp_fit_is_steady(const rp_tempo_map *map);

#endif
