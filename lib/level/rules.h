/* rules.h - a typed view of the `rules` member: timing windows and jump physics. */
#ifndef RP_LEVEL_RULES_H
#define RP_LEVEL_RULES_H

#include "level/level.h"
#include "runtime/rules.h"

/* The defaults, and over them what the level states. */
bool rp_rules_load(rp_rules *rules, const rp_level *level, rp_error *err);
/* Checks the form of `rules`, and of the members by which events and types play: low, velocity, height. */
bool rp_rules_check(const rp_level *level, rp_error *err);

#endif
