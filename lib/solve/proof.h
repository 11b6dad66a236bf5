/* proof.h - inputs that clear a course, or the first place at which there are none. The search is exact. */
#ifndef RP_SOLVE_PROOF_H
#define RP_SOLVE_PROOF_H

#include "base/error.h"
#include "runtime/run.h"

#define RP_MAX_CLASHING 4

typedef enum rp_clash_reason {
    RP_CLASH_INSIDE_HOLD,  /* the action is held down for the first of `others` */
    RP_CLASH_COLOR_CHANGE, /* too soon after another colour */
    RP_CLASH_PRESS_RATE,   /* too many presses */
    RP_CLASH_LANDING,      /* the jump or pad before comes down past this leap's window */
    RP_CLASH_GAP_TOO_LONG, /* for any jump */
    RP_CLASH_SHORT_BOUNCE, /* the bounce off an enemy comes down in this pit */
    RP_CLASH_UNDER_BAR     /* of this and the first of `others`, one is a slide, and the other a flight */
} rp_clash_reason;

typedef struct rp_clash {
    rp_clash_reason reason;
    size_t piece;                   /* the one that cannot be passed */
    size_t others[RP_MAX_CLASHING]; /* those that stand in its way, the nearest cause first */
    size_t other_count;
} rp_clash;

typedef struct rp_proof {
    bool beatable;  /* with nothing missed, whatever the rules forgive */
    rp_clash clash; /* if it is not */
    /* Owned. Presses are on time wherever the pieces around allow it. They take the coins, up to `lost_coin`.
     * If the course is not beatable, these inputs, and the figures below, reach as far as the clash. */
    rp_replay solution;
    size_t coins;
    bool all_coins; /* can be had in one such run */
    size_t
        lost_coin; /* else, if it is beatable, the first that cannot with those before it; or RP_NO_PIECE */
    /* These leave out jumps that are only for coins. */
    size_t presses; /* of the action, of jump and of slide */
    /* The press of the solution that has the least room, or RP_NO_PIECE if there are none; and the time from
     * the earliest to the latest moment at which it can be made. */
    size_t tightest_piece;
    double tightest_s;
    double rating; /* 0 with nothing to press; about 2 for an easy level and 7 for an expert's */
} rp_proof;

/* For a run from `from_s`, as in rp_run_start. An unbeatable course is no failure. On failure *proof is
 * zeroed. */
bool rp_prove(rp_proof *proof, const rp_course *course, double from_s, rp_error *err);
void rp_proof_clear(rp_proof *proof);

#endif
