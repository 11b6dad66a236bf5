/* battle.h - a show's fight as a run has made it: which parts stand, and which fly.
 * The show has every strike land. Here a break whose blow was missed waits for the next that lands. */
#ifndef RP_SCENE_BATTLE_H
#define RP_SCENE_BATTLE_H

#include "scene/view.h"

typedef struct rp_battle rp_battle;

/* Borrows both. NULL for want of memory. Release it with free(). */
rp_battle *rp_battle_new(const rp_show *show, const rp_course *course);
/* Call it before the rest. It keeps no history, so the time may go back. */
void rp_battle_update(rp_battle *battle, const rp_view *view);
/* The bosses that have bodies, their debris, and the strikes that land on them. */
void rp_battle_draw(rp_battle *battle, const rp_view *view);

/* The name of the boss that is being fought, and the share of its health that is left; or NULL. */
const char *rp_battle_foe(const rp_battle *battle, const rp_view *view, double *health);
/* How high that piece strikes a boss, or NAN. */
double rp_battle_strike_z(const rp_battle *battle, size_t piece);
/* Where in the picture that piece comes from, if a boss with a body makes it. */
bool rp_battle_attacker(const rp_battle *battle, const rp_view *view, size_t piece, rp_xy *at);

#endif
