/* boss.h - the generator's boss fight: parts come off on downbeats, at the climax of the song. */
#ifndef RP_GENERATE_BOSS_H
#define RP_GENERATE_BOSS_H

#include "generate/generate.h"

/* Adds the fight to a level whose other events have been generated, and settles it. */
bool rp_boss_add(rp_level *level, const rp_auto_config *config, bool *beatable, rp_error *err);

/* The last step of the generator, and of the fight: settles the level, and takes out those generated events,
 * in the range and in no lock, that make it unbeatable. */
bool rp_auto_finish(rp_level *level, double from_s, double to_s, bool *beatable, rp_error *err);

#endif
