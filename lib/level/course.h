/* course.h - a level as the runtime's course, and how long its events last. */
#ifndef RP_LEVEL_COURSE_H
#define RP_LEVEL_COURSE_H

#include "level/level.h"
#include "runtime/geometry.h"

/* A piece for each event of a known type, other than a lock. The level must be settled, and must outlive the
 * course, unchanged. On failure *course is zeroed. */
bool rp_course_build(rp_course *course, const rp_level *level, rp_error *err);
/* The same, with the other events too, as scenery of RP_KIND_UNKNOWN. */
bool rp_course_build_whole(rp_course *course, const rp_level *level, rp_error *err);
/* Either. Those two take it that no attack of a boss is ever called off; here `limbs_lost_s`, unless NULL,
 * has the limb_lost_s of each event. rp_fight_course finds them. */
bool rp_course_build_fought(rp_course *course, const rp_level *level, bool is_whole,
                            const double *limbs_lost_s, rp_error *err);

/* How long an event of this type lasts unless it says: the type's `length`, or its kind's. 0 for a type that
 * need not last. */
double rp_type_default_beats(const rp_level *level, const rp_rules *rules, const char *type);
/* Gives an event that must last, and has no `end`, its default one. Leaves any other alone. */
bool rp_event_fill_end(const rp_level *level, rp_event *event, rp_error *err);

#endif
