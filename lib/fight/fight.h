/* fight.h - what a level's shots and blocks do to its bosses, if every one of them lands.
 * No frame rate and no simulation comes into it. */
#ifndef RP_FIGHT_FIGHT_H
#define RP_FIGHT_FIGHT_H

#include "fight/aim.h"
#include "level/course.h"

#define RP_MAX_BOSSES 1000    /* that have bodies */
#define RP_MAX_STRIKES 100000 /* in one level */
#define RP_MAX_FRAGMENTS 2000 /* in one level */

typedef struct rp_boss {
    const rp_event *event;
    double lead_beats, heading_degrees;
    rp_fighter fighter; /* as the last strike leaves it */
} rp_boss;

/* A shot or block that has a target. */
typedef struct rp_attack {
    size_t piece; /* of the course */
    size_t boss;
    double time_s; /* when it lands */
    rp_aiming outcome;
    rp_blow blow; /* if it hits */
} rp_attack;

/* A fragment that an attack broke off, or that fell because the attack ended the body. */
typedef struct rp_fall {
    size_t attack;
    rp_fragment fragment;
    double ground_z;
} rp_fall;

/* Lists are in order of time. */
typedef struct rp_fight {
    rp_course course; /* zeroed if no boss has a body */
    rp_body_cache body_cache;
    struct {
        rp_boss *items;
        size_t count, capacity;
    } bosses;
    struct {
        rp_attack *items;
        size_t count, capacity;
    } attacks;
    struct {
        rp_fall *items;
        size_t count, capacity;
    } falls;
} rp_fight;

/* Loads the bosses' models. The level must be settled and outlive the fight, with its events, bodies and
 * weapons unchanged. Clear the fight afterwards, even on failure. */
bool rp_fight_plan(rp_fight *fight, const rp_level *level, rp_error *err);
void rp_fight_clear(rp_fight *fight);
/* Checks how parts hang together, and that the names of bodies, weapons, targets and parts lead somewhere.
 * It opens no file. */
bool rp_fight_check(const rp_level *level, rp_error *err);

/* The course on which a boss's attacks stop with its limbs: the one to play, prove or export. It plans the
 * fight only if there are such attacks. Otherwise as rp_course_build, or rp_course_build_whole. */
bool rp_fight_course(rp_course *course, const rp_level *level, bool is_whole, rp_error *err);
/* Checks each such attack's `by` and `part`. `limbs_lost_s`, unless NULL, gets each event's limb_lost_s. */
bool rp_threats_read(const rp_fight *fight, double *limbs_lost_s, rp_error *err);

/* One with an end backs away, `lead` beats ahead of the runner; one without stands at its x. */
rp_transform rp_boss_pose(const rp_fight *fight, const rp_boss *boss, double time_s);
const rp_boss *rp_fall_boss(const rp_fight *fight, const rp_fall *fall);
const rp_motion *rp_fall_motion(const rp_fight *fight, const rp_fall *fall);

/* Text for a terminal: each part's health, and when it goes. Check with rp_text_ok. */
void rp_health_report(rp_text *text, const rp_fight *fight);

#endif
