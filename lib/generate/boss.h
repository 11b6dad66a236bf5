/* boss.h - the generator's boss fight: parts come off on downbeats, at the climax of the song. */
#ifndef RP_GENERATE_BOSS_H
#define RP_GENERATE_BOSS_H

#include "fight/body.h"
#include "generate/generate.h"

/* Adds the fight to a level whose other events have been generated, and settles it. */
bool rp_boss_add(rp_level *level, const rp_auto_config *config, bool *beatable, rp_error *err);

/* The last step of the generator, and of the fight: settles the level, and takes out those generated events,
 * in the range and in no lock, that make it unbeatable. */
bool rp_auto_finish(rp_level *level, double from_s, double to_s, bool *beatable, rp_error *err);

/* ---- climax.c: where in the song it takes place, and the downbeats on which a blow can land */

#define RP_MAX_FIGHT_BARS 16
#define RP_FIGHT_SLACK_S 1e-5 /* times that are as close as this are one */

/* A shot that lands on a downbeat, or a block of the designer's that stands in for one. */
typedef struct rp_opening {
    double throw_beat, hit_beat; /* a block's hit_beat is on the grid, even if the block is not */
    double throw_s, hit_s;
    bool is_auto_aimed;
    size_t block; /* if so: its index in the level's events */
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
bool rp_climax_find(rp_climax *climax, const rp_level *level, const rp_auto_config *config, rp_error *err);
/* Whether the event asks for a press too near to the throw. */
bool rp_climax_crowds(const rp_climax *climax, const rp_opening *opening, const rp_event *event);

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

#endif
