/* The fight keeps the generator's rhythm: its presses become the strikes, and only the blows are new.
 * Where the designer's presses leave no room for those, it aims the designer's blocks. */
#include "generate/boss.h"

#include "base/memory.h"
#include "fight/body.h"
#include "generate/music.h"
#include "level/mark.h"
#include "place/auto_aim.h"

#include <stdio.h>
#include <string.h>

#define FACING_THE_RUNNER_DEGREES 180

#define FASTEST_LIMB_M_S 15 /* a bullet that would throw a hand out of sight is made lighter */

typedef struct encounter {
    rp_level *level;
    const rp_auto_config *config;
    rp_climax climax;
    rp_weapon weapon;
    rp_damage_plan plan;
    char boss_id[32];
} encounter;

static const rp_opening *last_blow(const encounter *fight)
{
    return &fight->climax.openings[fight->climax.opening_count - 1];
}

static bool is_during_fight(const encounter *fight, const rp_event *event)
{
    return event->at.time_s > fight->climax.start_s - RP_FIGHT_SLACK_S &&
           event->at.time_s < last_blow(fight)->hit_s + RP_FIGHT_SLACK_S;
}

static bool is_in_fight(const encounter *fight, const rp_event *event)
{
    return is_during_fight(fight, event) && rp_event_is_generated(event);
}

/* The boss needs level ground, and every shot must end on it. */
static bool becomes_shot(const encounter *fight, const rp_event *event)
{
    return (rp_kind_flies(event->kind) || rp_kind_is(event->kind, RP_JUDGING_THROW)) &&
           is_in_fight(fight, event);
}

static bool is_in_the_way(const rp_event *event, void *context)
{
    const encounter *fight = context;
    bool is_unwanted =
        becomes_shot(fight, event) && event->at.beat + fight->climax.lead_beats >= last_blow(fight)->hit_beat;
    for (size_t i = 0; i < fight->plan.count; i++)
        is_unwanted |= rp_climax_crowds(&fight->climax, fight->plan.items[i].opening, event);
    return is_unwanted && is_in_fight(fight, event);
}

/* Clear the event afterwards, even on failure. */
static bool make_span(const encounter *fight, rp_event *event, const char *type, double beat, double end_beat,
                      rp_error *err)
{
    return rp_level_make_event(fight->level, event, type, RP_ANCHOR_BEAT, beat, err) &&
           rp_level_set_end(fight->level, event, end_beat, err);
}

static bool make_room(encounter *fight, rp_error *err)
{
    rp_events *events = &fight->level->events;
    for (size_t i = 0; i < events->count; i++) {
        rp_event *event = &events->items[i];
        double beat = event->at.beat;
        if (!becomes_shot(fight, event))
            continue;
        rp_event_clear(event);
        if (!make_span(fight, event, "shot", beat, beat + fight->climax.lead_beats, err) ||
            !rp_event_mark(event, err))
            return false;
    }
    rp_events_remove_if(events, is_in_the_way, fight);
    return true;
}

static bool aim(const encounter *fight, rp_event *event, const rp_breakage *breakage, rp_error *err)
{
    return rp_event_set_member(event, "target", rp_value_of_text(fight->boss_id), err) &&
           rp_event_set_member(event, "part", rp_value_of_text(breakage->part->name), err) &&
           (!fight->config->boss.weapon ||
            rp_event_set_member(event, "weapon", rp_value_of_text(fight->config->boss.weapon), err));
}

/* It comes from below, so that the part flies in an arc. */
static bool aim_blow(const encounter *fight, rp_event *event, size_t index, rp_error *err)
{
    double rise = 0.3 + 0.6 * rp_music_chance(fight->config->seed, "blow", (long)index);
    const rp_breakage *breakage = &fight->plan.items[index];
    double gain_m_s = rp_weapon_impulse(&fight->weapon) / breakage->part->mass.mass;
    bool is_too_light = breakage->part->skin && !breakage->is_brittle && gain_m_s > FASTEST_LIMB_M_S;
    return aim(fight, event, breakage, err) &&
           (!is_too_light ||
            rp_event_set_member(
                event, "mass",
                rp_value_rounded(fmax(fight->weapon.mass_kg * FASTEST_LIMB_M_S / gain_m_s, 1e-4), 4), err)) &&
           rp_event_set_member(
               event, "direction",
               RP_LIST(rp_value_of_integer(1), rp_value_of_integer(0), rp_value_rounded(rise, 1)), err);
}

static bool add_blow(encounter *fight, size_t index, rp_error *err)
{
    const rp_opening *opening = fight->plan.items[index].opening;
    if (opening->is_auto_aimed) {
        rp_event *block = &fight->level->events.items[opening->block];
        return aim_blow(fight, block, index, err) && rp_auto_aim_mark(block, err);
    }
    rp_event event = {0};
    bool ok = make_span(fight, &event, "shot", opening->throw_beat, opening->hit_beat, err) &&
              aim_blow(fight, &event, index, err) && rp_events_add(&fight->level->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

static bool add_boss(encounter *fight, rp_error *err)
{
    rp_event event = {0};
    bool ok = make_span(fight, &event, "boss", fight->climax.start_beat, last_blow(fight)->hit_beat, err) &&
              (event.id = rp_strdup(fight->boss_id, err)) &&
              rp_event_set_member(&event, "body", rp_value_of_text(fight->config->boss.body), err) &&
              rp_event_set_member(&event, "lead",
                                  rp_value_rounded(fight->climax.lead_beats, RP_TIME_DECIMALS), err) &&
              rp_event_set_member(&event, "heading", rp_value_of_integer(FACING_THE_RUNNER_DEGREES), err) &&
              rp_event_mark(&event, err) && rp_events_add(&fight->level->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

static bool can_strike(const encounter *fight, const rp_event *event)
{
    return (rp_kind_is(event->kind, RP_JUDGING_THROW) || rp_block_must_be_struck(fight->level, event)) &&
           is_in_fight(fight, event);
}

static bool can_auto_aim(const encounter *fight, const rp_event *event)
{
    return fight->climax.auto_aims && is_during_fight(fight, event) &&
           rp_auto_aim_is_possible(fight->level, event);
}

static bool strikes(const rp_level *level, const rp_event *event, const char *id)
{
    const char *target = rp_event_traits(level, event).target;
    return target && strcmp(target, id) == 0;
}

static double landing_s(const rp_event *strike)
{
    return rp_kind_is(strike->kind, RP_JUDGING_THROW) ? rp_event_end_time_s(strike) : strike->at.time_s;
}

static bool deal_hits(encounter *fight, rp_error *err)
{
    for (size_t i = 0; i < fight->level->events.count; i++) {
        rp_event *event = &fight->level->events.items[i];
        bool is_auto_aimed = can_auto_aim(fight, event);
        const rp_breakage *breakage =
            is_auto_aimed || can_strike(fight, event) ? rp_damage_deal(&fight->plan, landing_s(event)) : NULL;
        if (breakage &&
            !(aim(fight, event, breakage, err) && (!is_auto_aimed || rp_auto_aim_mark(event, err))))
            return false;
    }
    return true;
}

static bool share_damage(const encounter *fight, rp_event *event, rp_error *err)
{
    const rp_breakage *breakage = fight->plan.items;
    while (strcmp(breakage->part->name, rp_event_traits(fight->level, event).part) != 0)
        breakage++;
    bool is_last = landing_s(event) > breakage->opening->hit_s - RP_FIGHT_SLACK_S / 2;
    double damage = is_last ? rp_breakage_last_damage(breakage) : rp_breakage_hit_damage(breakage);
    return rp_event_set_member(event, "damage", rp_value_rounded(damage, 1), err) &&
           (rp_auto_aim_is_marked(event) ? rp_auto_aim_mark : rp_event_mark)(event, err);
}

static bool is_id_in_use(const rp_level *level, const char *id)
{
    for (size_t i = 0; i < level->events.count; i++)
        if (strcmp(level->events.items[i].id, id) == 0 || strikes(level, &level->events.items[i], id))
            return true;
    return false;
}

/* The blows get their marks last, so that making room and thinning leave them in. */
static bool write_fight(encounter *fight, bool *beatable, rp_error *err)
{
    strcpy(fight->boss_id, "boss");
    for (int number = 2; is_id_in_use(fight->level, fight->boss_id); number++)
        snprintf(fight->boss_id, sizeof fight->boss_id, "boss%d", number);
    bool ok = true;
    for (size_t i = 0; ok && i < fight->plan.count; i++)
        ok = add_blow(fight, i, err);
    ok = ok && make_room(fight, err) &&
         rp_auto_finish(fight->level, fight->config->from_s, fight->config->to_s, beatable, err) &&
         deal_hits(fight, err);
    for (size_t i = 0; ok && i < fight->level->events.count; i++) {
        rp_event *event = &fight->level->events.items[i];
        bool is_aimed = rp_field(event->members, "target") && strikes(fight->level, event, fight->boss_id);
        ok = !is_aimed || share_damage(fight, event, err);
    }
    return ok && add_boss(fight, err) && rp_level_settle(fight->level, err);
}

bool rp_boss_add(rp_level *level, const rp_auto_config *config, bool *beatable, rp_error *err)
{
    encounter fight = {.level = level, .config = config};
    rp_body_cache body_cache;

    const rp_body *body = rp_body_cache_open(&body_cache, level, true, err)
                              ? rp_body_cache_body(&body_cache, config->boss.body, NULL, err)
                              : NULL;
    bool ok = body && rp_weapon_load(&fight.weapon, level, config->boss.weapon, NULL, err) &&
              rp_climax_find(&fight.climax, level, config, err);
    if (ok)
        fight.plan = rp_damage_plan_make(body, &fight.weapon, &fight.climax);
    ok = ok && write_fight(&fight, beatable, err);
    rp_body_cache_clear(&body_cache);
    return ok;
}
