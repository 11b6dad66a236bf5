/* battle.h - a level's fight as a run has made it: which parts stand, and which fly.
 * The baked fight has every strike land. Here a break whose blow was missed waits for the next that lands. */
#ifndef RP_PLAY_BATTLE_H
#define RP_PLAY_BATTLE_H

#include "fight/baked.h"
#include "runtime/run.h"

#define NO_FALL SIZE_MAX

/* A part of a boss. */
typedef struct limb {
    size_t fall; /* in which it leaves, or NO_FALL */
    double hp;
    double struck_s; /* when last, or -INFINITY */
} limb;

typedef struct foe {
    limb *limbs;           /* one for each part */
    const rp_mesh *shapes; /* likewise; the battle's */
    double landed_s;       /* for battle_update */
} foe;

typedef struct battle {
    rp_fight fight;
    rp_trajectory *tracks; /* for each fall; empty if it was not baked or not simulated */
    double *released_s;    /* for each fall: when it left, or INFINITY if it has not */
    foe *foes;             /* for each boss */
    rp_mesh **shapes;      /* for each of the body_cache's bodies */
    bool lacks_debris;     /* something breaks, and the level's `fracture` is absent or stale */
} battle;

/* Also turns the course's shots towards the parts that they strike. Clear *b afterwards, even on failure. */
bool battle_load(battle *b, rp_course *course, rp_error *err);
/* Harmless on a zeroed battle. */
void battle_clear(battle *b);
/* Sets the limbs and released_s. It keeps no history, so the time may go back. */
void battle_update(battle *b, const rp_run *run, double time_s);
bool battle_has_landed(const rp_attack *attack, const rp_run *run, double time_s);

#endif
