/* targets.h - a strike or an attack needs its boss, so neither may be moved out of play or back without a
 * look at the other. */
#ifndef RP_LEVEL_TARGETS_H
#define RP_LEVEL_TARGETS_H

#include "base/index.h"
#include "level/level.h"

/* The member by which an event of this kind names a boss, or NULL. */
const char *rp_kind_boss_key(rp_kind kind);
/* The id of the boss that the event strikes, or whose attack it is; or NULL. */
const char *rp_event_boss(const rp_level *level, const rp_event *event);

/* Adds those of all the level's events. Clear the set after a failure too. */
bool rp_targets_of(rp_index *targets, const rp_level *level, rp_error *err);
/* The same, less the ids that its events have. */
bool rp_targets_missing(rp_index *targets, const rp_level *level, rp_error *err);
/* `targets` may be NULL. */
bool rp_targets_hold(const rp_index *targets, const rp_event *event);

/* Whether it is a boss, or itself names one that it strikes or comes from. */
bool rp_event_is_in_fight(const rp_event *event);
/* Makes a plain move of a strike or an attack. */
void rp_event_leave_fight(rp_event *event);

#endif
