/* aside.h - the level's `aside`: events whose music was cut, kept for the designer. */
#ifndef RP_LEVEL_ASIDE_H
#define RP_LEVEL_ASIDE_H

#include "level/level.h"

#define RP_ASIDE_MEMBER "aside"
/* The member of an event aside that holds the time at which its music was cut out. */
#define RP_ASIDE_JOINT "joint"
/* The member of one that is offered for a repeated passage, which holds the id of its original. */
#define RP_ASIDE_REPEATS "repeats"

/* Appends copies, each at its time in the level as it now is, whatever its anchor. */
bool rp_aside_load(rp_events *events, const rp_level *level, rp_error *err);
/* Replaces them with copies of these. */
bool rp_aside_store(const rp_events *events, rp_level *level, rp_error *err);

#endif
