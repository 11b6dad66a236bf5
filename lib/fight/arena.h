/* arena.h - fighters that move, and bullets that fly among them.
 * Both go in straight lines between two changes, so each bullet's hit is solved for, not stepped to: nothing
 * is passed through, and how often the clock is advanced changes no result. */
#ifndef RP_FIGHT_ARENA_H
#define RP_FIGHT_ARENA_H

#include "fight/aim.h"

#define RP_MAX_PLAYERS 64
#define RP_MAX_BULLETS 4096 /* in flight */
#define RP_NO_ACTOR SIZE_MAX

typedef enum rp_team { RP_TEAM_RED, RP_TEAM_BLUE, RP_TEAM_NONE } rp_team;

/* A player, or a boss, which has no team. */
typedef struct rp_actor {
    char *name;         /* owned */
    rp_fighter fighter; /* its body is NULL until one is chosen; its pose is that at moved_s */
    rp_team team;
    bool is_present; /* bullets can meet it */
    double heading_degrees, pitch_degrees;
    double moved_s;
} rp_actor;

typedef struct rp_bullet {
    long long id;
    size_t shooter; /* RP_NO_ACTOR once it has left */
    rp_team team;   /* whose players it passes through */
    rp_weapon weapon;
    double fired_s, spent_s;
    rp_vec3 origin, velocity;
    /* How it will end unless something changes: at end_s, on that spot of that actor or of none. */
    double end_s;
    size_t victim;
    rp_spot spot;
} rp_bullet;

/* Starts zeroed but for the units. */
typedef struct rp_arena {
    double units_per_metre;
    double now_s;
    struct {
        rp_actor *items;
        size_t count, capacity;
    } actors;
    struct {
        rp_bullet *items; /* in the order of firing */
        size_t count, capacity;
    } bullets;
    long long fired;
} rp_arena;

void rp_arena_clear(rp_arena *arena);
/* Appends an actor at the origin, with no body. */
bool rp_arena_add(rp_arena *arena, const char *name, rp_team team, rp_error *err);
/* Later actors move up by one. */
void rp_arena_remove(rp_arena *arena, size_t actor);
size_t rp_arena_find(const rp_arena *arena, const char *name);

/* It has a body that is not over, and a part left. */
bool rp_actor_stands(const rp_actor *actor);
/* A copy of its fighter, where it is now. */
rp_fighter rp_arena_fighter(const rp_arena *arena, size_t actor);
/* Put these around any change to an actor's body, place or velocity. */
rp_actor *rp_arena_begin_change(rp_arena *arena, size_t actor);
void rp_arena_end_change(rp_arena *arena, size_t actor);

/* The direction is of unit length. The bullet becomes the last of the list. */
bool rp_arena_fire(rp_arena *arena, size_t shooter, const rp_weapon *weapon, rp_vec3 origin,
                   rp_vec3 direction, rp_error *err);
/* Takes out the first bullet that ends by `until_s`, and sets the clock to then. False if none does. */
bool rp_arena_next_ending(rp_arena *arena, double until_s, rp_bullet *bullet);
/* Now. An actor that it ends stops where it is. */
rp_blow rp_arena_hit(rp_arena *arena, size_t actor, rp_spot spot, const rp_weapon *weapon);
rp_vec3 rp_bullet_position(const rp_bullet *bullet, double time_s);

#endif
