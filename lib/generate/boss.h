/* boss.h - the generator's boss fight: parts come off on downbeats, at the climax of the song. */
#ifndef RP_GENERATE_BOSS_H
#define RP_GENERATE_BOSS_H

#include "fight/body.h"
#include "generate/draft.h"

/* ---- climax.c: where in the song it takes place, and the downbeats on which a blow can land */

#define RP_MAX_FIGHT_BARS 16
#define RP_FIGHT_SLACK_S 1e-5 /* times that are as close as this are one */

/* A shot that lands on a downbeat, or a block of the designer's that stands in for one. */
typedef struct rp_opening {
    double throw_beat, hit_beat; /* a block's hit_beat is on the grid, even if the block is not */
    double throw_s, hit_s;
    bool is_auto_aimed;
    const char *block_id; /* if so; borrowed from that event */
} rp_opening;

typedef struct rp_climax {
    double start_beat, start_s;
    double lead_beats; /* how long a shot flies, and so how far ahead the boss keeps */
    double spacing_s;  /* between a throw and another press, at least */
    rp_opening openings[RP_MAX_FIGHT_BARS];
    size_t opening_count; /* one or more; the last lands in the last bar that has room */
    bool auto_aims;       /* the designer's blocks strike too */
} rp_climax;

/* The fullest section of the range, or the end of it, that has no lock or other fight in it. */
bool rp_climax_find(rp_climax *climax, const rp_brief *brief, double spacing_s, rp_error *err);

/* ---- damage.c: the order in which the body is taken apart, and the damage that does it on time */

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

/* ---- boss.c: the fight is planned first, the draft is made around its blows, and then its moves join in */

typedef struct rp_encounter {
    const rp_auto_config *config;
    rp_body_cache body_cache;
    rp_weapon weapon;
    rp_climax climax;
    rp_damage_plan plan;
    char boss_id[32];
} rp_encounter;

/* Sets the brief's arena, and adds the blows to what is taken, which is to be joined afterwards. Clear the
 * encounter even on failure, and do not move it. */
bool rp_encounter_plan(rp_encounter *fight, rp_brief *brief, const rp_auto_config *config, double spacing_s,
                       rp_error *err);
/* Appends the shots that take the parts off. They have no mark yet, so that thinning leaves them in. */
bool rp_encounter_add_blows(const rp_encounter *fight, rp_events *events, const rp_level *level,
                            rp_error *err);
/* Once the level has those and the draft's events: adds the boss, makes strikes and attacks of the moves in
 * the arena, and settles. */
bool rp_encounter_finish(rp_encounter *fight, rp_level *level, rp_error *err);
void rp_encounter_clear(rp_encounter *fight);

#endif
