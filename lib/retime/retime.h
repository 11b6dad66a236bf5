/* retime.h - a new speed or tempo, with every event following its anchor.
 * After a failure the level is fit only to be cleared. */
#ifndef RP_RETIME_RETIME_H
#define RP_RETIME_RETIME_H

#include "level/position.h"

/* NAN leaves a thing as it is. */
typedef struct rp_retiming {
    double speed, origin;
    double bpm;      /* makes the map one segment; 0 removes it, and events then keep their times */
    double offset_s; /* the time of beat 0 */
    double meter;    /* of the first segment */
} rp_retiming;

rp_retiming rp_retiming_none(void);
/* Also repairs coordinates that disagree, in favour of the anchor. */
bool rp_retime(rp_level *level, const rp_retiming *retiming, rp_error *err);

/* From `position` up to the next change of tempo, the tempo is `bpm`. Follow these two with
 * rp_level_follow_anchors. */
bool rp_retime_set_tempo(rp_level *level, rp_position position, double bpm, rp_error *err);
/* The tempo before `position` carries on. NULL leaves only the first. Meters, pauses and warps stay. */
bool rp_retime_remove_tempo(rp_level *level, const rp_position *position, rp_error *err);

/* Counts `factor` beats for each old one, at that many times the tempo: everything keeps its time. */
bool rp_retime_scale_beats(rp_level *level, double factor, rp_error *err);

/* Moves what was hand-edited in the coordinate `trusted` to where the edit says. With an `id_count` of 0 that
 * is every event and speed change. Gives the number moved. Follow it with rp_retime. */
bool rp_retime_trust(rp_level *level, rp_anchor trusted, const char *const *ids, size_t id_count,
                     size_t *count, rp_error *err);

/* From `position` on, the runner goes at `factor` times its speed. Replaces a change in the same place. */
bool rp_retime_add_change(rp_level *level, rp_position position, double factor, rp_error *err);
/* NULL removes them all. */
bool rp_retime_remove_change(rp_level *level, const rp_position *position, rp_error *err);

/* Each id may be "all". A restored event returns to the time that it holds, or to the nearest line of the
 * grid if it is anchored to a beat. A strike brings its boss along. Fails for an id that is not aside, or a
 * strike whose boss is gone, and then the level is fit only to be cleared. */
bool rp_aside_restore(rp_level *level, const char *const *ids, size_t id_count, rp_error *err);
bool rp_aside_drop(rp_level *level, const char *const *ids, size_t id_count, rp_error *err);

#endif
