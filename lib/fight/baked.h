/* baked.h - a fight as the level's `fracture` member holds it. */
#ifndef RP_FIGHT_BAKED_H
#define RP_FIGHT_BAKED_H

#include "fight/fight.h"
#include "model/trajectory.h"

/* Replaces the members that it writes, and keeps the others. `tracks` has one for each fall, which is empty
 * if the part is not simulated. */
bool rp_baked_store(rp_level *level, const rp_fight *fight, const rp_trajectory *tracks, double fps,
                    rp_error *err);
/* Whether the level holds this very fight. */
bool rp_baked_is_fresh(const rp_level *level, const rp_fight *fight, bool *is_fresh, rp_error *err);
/* For a fresh one: fills a zeroed track for each fall. The caller clears them, after a failure too. */
bool rp_baked_load_tracks(rp_trajectory *tracks, const rp_level *level, const rp_fight *fight, rp_error *err);

/* Simulates a track for each fall. NULL means failure. Of this folder, only this needs ODE. */
rp_trajectory *rp_flights_simulate(const rp_fight *fight, double fps, rp_error *err);

#endif
