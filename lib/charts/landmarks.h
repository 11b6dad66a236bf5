/* landmarks.h - where a moment of a level is in a later version of it, which may have been re-timed. The
 * events that both versions have show the way. Private. */
#ifndef RP_CHARTS_LANDMARKS_H
#define RP_CHARTS_LANDMARKS_H

#include "level/position.h"

typedef struct rp_landmark {
    rp_anchor anchor;
    rp_point then, now;
} rp_landmark;

/* Set the first three members and zero the rest. The caller frees `items`. */
typedef struct rp_landmarks {
    const rp_level *then, *now;
    bool has_other_audio; /* it may have been cut, so nothing is known far beyond the last mark */
    rp_landmark *items;   /* in order of their time then */
    size_t count, capacity;
} rp_landmarks;

/* Call it after adding the last. */
void rp_landmarks_sort(rp_landmarks *marks);
/* Whether a re-timing accounts for where this event is, so that nobody need have moved it. */
bool rp_landmarks_explain(const rp_landmarks *marks, rp_landmark event);
/* The time that lies from the mark now as `time_s` did then. */
double rp_landmarks_carry(const rp_landmarks *marks, rp_landmark mark, double time_s);
/* The mark by which to carry an event with this anchor that is put at `time_s`: its `own`, which may be NULL,
 * unless the neighbours of that place have both moved otherwise. NULL if there is none.
 * Says whether the neighbours leave room for doubt. */
const rp_landmark *rp_landmarks_choose(const rp_landmarks *marks, const rp_landmark *own, rp_anchor anchor,
                                       double time_s, bool *is_sure);

typedef struct rp_landmark_query {
    rp_position then;
    rp_anchor anchor;      /* of the event that goes there */
    bool takes_any_anchor; /* otherwise only marks with that one count */
} rp_landmark_query;

/* These three are for when only the marks are left of the earlier version, and marks->then is NULL. */

/* Where a place is now. False unless the marks around it, but for one, have moved as one. */
bool rp_landmarks_interpolate(const rp_landmarks *marks, rp_landmark_query query, rp_position *now);
/* Gives a place of the earlier version as the beat or the time that it had then, if the marks show that. */
void rp_landmarks_convert(const rp_landmarks *marks, rp_anchor coordinate, rp_position *then);
/* Whether the events with this anchor that are nearest to a place went as all around them did. */
bool rp_landmarks_go_along(const rp_landmarks *marks, rp_anchor anchor, rp_position then);

#endif
