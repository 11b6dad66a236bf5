/* damage.h - the order in which a body is taken apart, and the damage that does it on time. */
#ifndef RP_GENERATE_DAMAGE_H
#define RP_GENERATE_DAMAGE_H

#include "fight/body.h"
#include "generate/climax.h"
#include "level/level.h"

/* A part, and the blow that takes it off. */
typedef struct rp_doom {
    const rp_part *part;
    const rp_opening *opening;
    bool is_brittle; /* the weapon's impulse breaks it, so it takes no hit before */
    size_t hits;     /* before that blow */
} rp_doom;

typedef struct rp_dooms {
    rp_doom items[RP_MAX_FIGHT_BARS]; /* in order; the last ends the body */
    size_t count;
    size_t dealt;
} rp_dooms;

/* Borrows the body and the climax. */
rp_dooms rp_dooms_plan(const rp_body *body, const rp_weapon *weapon, const rp_climax *climax);
/* Counts a hit that lands at that time against a part that still stands then. NULL if none can take it. */
const rp_doom *rp_dooms_deal(rp_dooms *dooms, double time_s);
/* Once all are dealt: the damage of each of those hits, and of the blow that takes the part off. */
double rp_doom_hit_damage(const rp_doom *doom);
double rp_doom_last_damage(const rp_doom *doom);

#endif
