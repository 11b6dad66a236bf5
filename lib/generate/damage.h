/* damage.h - the order in which a body is taken apart, and the damage that does it on time. */
#ifndef RP_GENERATE_DAMAGE_H
#define RP_GENERATE_DAMAGE_H

#include "fight/body.h"
#include "generate/climax.h"

/* A part, and the blow that takes it off. */
typedef struct rp_breakage {
    const rp_part *part;
    const rp_opening *opening;
    bool is_brittle; /* the weapon's impulse breaks it, so it takes no hit before */
    size_t hits;     /* before that blow */
} rp_breakage;

typedef struct rp_damage_plan {
    rp_breakage items[RP_MAX_FIGHT_BARS]; /* in order; the last ends the body */
    size_t count;
    size_t dealt;
} rp_damage_plan;

/* Borrows the body and the climax. */
rp_damage_plan rp_damage_plan_make(const rp_body *body, const rp_weapon *weapon, const rp_climax *climax);
/* Counts a hit that lands at that time against a part that still stands then. NULL if none can take it. */
const rp_breakage *rp_damage_deal(rp_damage_plan *plan, double time_s);
/* Once all are dealt: the damage of each of those hits, and of the blow that takes the part off. */
double rp_breakage_hit_damage(const rp_breakage *breakage);
double rp_breakage_last_damage(const rp_breakage *breakage);

#endif
