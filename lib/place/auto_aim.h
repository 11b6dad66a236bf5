/* auto_aim.h - a designer's block that strikes a generated boss, where there is no room for a shot.
 * The block stays the designer's, and only its aim is the generator's: its `auto` is a hash of that alone. */
#ifndef RP_PLACE_AUTO_AIM_H
#define RP_PLACE_AUTO_AIM_H

#include "level/level.h"

/* Whether it is a block that cannot be jumped. */
bool rp_block_must_be_struck(const rp_level *level, const rp_event *event);
/* Whether it is such a block, of the designer's, and has no member that a strike would read. */
bool rp_auto_aim_is_possible(const rp_level *level, const rp_event *event);
/* Marks the block's aim, as it now is, as generated. */
bool rp_auto_aim_mark(rp_event *event, rp_error *err);
/* Whether it has such a mark, fitting or not. */
bool rp_auto_aim_is_marked(const rp_event *event);
/* Whether it has one that fits. */
bool rp_auto_aim_is_intact(const rp_event *event);
/* Takes away a marked aim and its mark, unless the designer has changed the aim. */
void rp_auto_aim_remove(rp_event *event);

#endif
