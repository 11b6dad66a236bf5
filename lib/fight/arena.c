#include "fight/arena.h"

#include "base/memory.h"

#include <string.h>

bool rp_actor_stands(const rp_actor *actor)
{
    return actor->fighter.standing > 0 && !actor->fighter.is_over;
}

rp_vec3 rp_bullet_position(const rp_bullet *bullet, double time_s)
{
    return rp_vec3_add_scaled(bullet->origin, bullet->velocity, time_s - bullet->fired_s);
}

static rp_transform pose_at(const rp_actor *actor, double time_s)
{
    rp_transform pose = actor->fighter.pose;
    pose.position = rp_vec3_add_scaled(pose.position, actor->fighter.velocity, time_s - actor->moved_s);
    return pose;
}

/* Seen from the actor, the bullet's whole way is one ray. */
static void sweep(const rp_arena *arena, rp_bullet *bullet, size_t index)
{
    const rp_actor *actor = &arena->actors.items[index];
    if (!actor->is_present || !rp_actor_stands(actor) || actor->team == bullet->team)
        return;
    double from_s = fmax(bullet->fired_s, actor->moved_s), reach_s = bullet->end_s - from_s;
    rp_transform pose = pose_at(actor, from_s);
    rp_quat inward = rp_quat_inverse(pose.rotation);
    rp_vec3 travel = rp_quat_rotate(inward, rp_vec3_sub(bullet->velocity, actor->fighter.velocity));
    rp_spot spot = {.direction = rp_vec3_unit(rp_quat_rotate(inward, bullet->velocity))};
    if (reach_s >= 0 && rp_vec3_length(travel) > 0 &&
        rp_fighter_trace(&actor->fighter, rp_transform_undo(pose, rp_bullet_position(bullet, from_s)), travel,
                         &reach_s, &spot)) {
        bullet->end_s = from_s + reach_s;
        bullet->victim = index;
        bullet->spot = spot;
    }
}

static void foresee(const rp_arena *arena, rp_bullet *bullet)
{
    bullet->end_s = bullet->spent_s;
    bullet->victim = RP_NO_ACTOR;
    for (size_t i = 0; i < arena->actors.count; i++)
        sweep(arena, bullet, i);
}

rp_fighter rp_arena_fighter(const rp_arena *arena, size_t actor)
{
    rp_fighter fighter = arena->actors.items[actor].fighter;
    fighter.pose = pose_at(&arena->actors.items[actor], arena->now_s);
    return fighter;
}

rp_actor *rp_arena_begin_change(rp_arena *arena, size_t index)
{
    rp_actor *actor = &arena->actors.items[index];
    actor->fighter.pose = pose_at(actor, arena->now_s);
    actor->moved_s = arena->now_s;
    return actor;
}

void rp_arena_end_change(rp_arena *arena, size_t index)
{
    rp_actor *actor = &arena->actors.items[index];
    actor->fighter.pose.rotation = rp_quat_from_heading(actor->heading_degrees);
    for (size_t i = 0; i < arena->bullets.count; i++) {
        if (arena->bullets.items[i].victim == index)
            foresee(arena, &arena->bullets.items[i]);
        else
            sweep(arena, &arena->bullets.items[i], index);
    }
}

bool rp_arena_add(rp_arena *arena, const char *name, rp_team team, rp_error *err)
{
    char *copy = rp_strdup(name, err);
    rp_actor actor = {.name = copy,
                      .fighter = {.name = copy, .pose.rotation = RP_QUAT_IDENTITY},
                      .team = team,
                      .is_present = team != RP_TEAM_NONE,
                      .moved_s = arena->now_s};
    if (copy && RP_APPEND(&arena->actors, actor, err))
        return true;
    free(copy);
    return false;
}

static size_t without(size_t index, size_t removed)
{
    return index == removed || index == RP_NO_ACTOR ? RP_NO_ACTOR : index - (index > removed);
}

static void clear_actor(rp_actor *actor)
{
    free(actor->name);
    rp_fighter_clear(&actor->fighter);
}

void rp_arena_remove(rp_arena *arena, size_t index)
{
    rp_actor *actor = rp_arena_begin_change(arena, index);
    actor->is_present = false;
    rp_arena_end_change(arena, index);
    clear_actor(actor);
    memmove(actor, actor + 1, (--arena->actors.count - index) * sizeof *actor);
    for (size_t i = 0; i < arena->bullets.count; i++) {
        rp_bullet *bullet = &arena->bullets.items[i];
        bullet->shooter = without(bullet->shooter, index);
        bullet->victim = without(bullet->victim, index);
    }
}

size_t rp_arena_find(const rp_arena *arena, const char *name)
{
    for (size_t i = 0; i < arena->actors.count; i++)
        if (strcmp(arena->actors.items[i].name, name) == 0)
            return i;
    return RP_NO_ACTOR;
}

bool rp_arena_fire(rp_arena *arena, size_t shooter, const rp_weapon *weapon, rp_vec3 origin,
                   rp_vec3 direction, rp_error *err)
{
    if (arena->bullets.count == RP_MAX_BULLETS)
        return rp_fail(err, "%d bullets are in flight, which is the limit: let some time pass",
                       RP_MAX_BULLETS);
    rp_bullet bullet = {.id = ++arena->fired,
                        .shooter = shooter,
                        .team = arena->actors.items[shooter].team,
                        .weapon = *weapon,
                        .fired_s = arena->now_s,
                        .spent_s = arena->now_s + weapon->range_m / weapon->speed_m_s,
                        .origin = origin,
                        .velocity = rp_vec3_scale(direction, weapon->speed_m_s * arena->units_per_metre)};
    foresee(arena, &bullet);
    return RP_APPEND(&arena->bullets, bullet, err);
}

bool rp_arena_next_ending(rp_arena *arena, double until_s, rp_bullet *bullet)
{
    rp_bullet *bullets = arena->bullets.items;
    size_t first = 0;
    for (size_t i = 1; i < arena->bullets.count; i++)
        first = bullets[i].end_s < bullets[first].end_s ? i : first;
    if (arena->bullets.count == 0 || bullets[first].end_s > until_s)
        return false;
    *bullet = bullets[first];
    memmove(&bullets[first], &bullets[first + 1], (--arena->bullets.count - first) * sizeof *bullets);
    arena->now_s = fmax(arena->now_s, bullet->end_s);
    return true;
}

rp_blow rp_arena_hit(rp_arena *arena, size_t index, rp_spot spot, const rp_weapon *weapon)
{
    rp_actor *actor = rp_arena_begin_change(arena, index);
    rp_blow blow = rp_fighter_take_hit(&actor->fighter, spot, weapon, arena->units_per_metre);
    if (!rp_actor_stands(actor))
        actor->fighter.velocity = (rp_vec3){0, 0, 0};
    if (blow.breaks)
        rp_arena_end_change(arena, index);
    return blow;
}

void rp_arena_clear(rp_arena *arena)
{
    for (size_t i = 0; i < arena->actors.count; i++)
        clear_actor(&arena->actors.items[i]);
    free(arena->actors.items);
    free(arena->bullets.items);
    *arena = (rp_arena){0};
}
