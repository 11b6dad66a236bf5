/* The fight keeps the generator's rhythm: its blocks and shots become strikes, its hurdles the boss's
 * attacks, and only the blows are new. Where the designer's presses leave no room for those, it aims the
 * designer's blocks. */
#include "generate/boss.h"

#include "base/memory.h"
#include "level/mark.h"
#include "level/targets.h"
#include "place/auto_aim.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FACING_THE_RUNNER_DEGREES 180
#define FASTEST_LIMB_M_S 15 /* a bullet that would throw a hand out of sight is made lighter */

static const rp_opening *last_blow(const rp_encounter *fight)
{
    return &fight->climax.openings[fight->climax.opening_count - 1];
}

static bool is_during_fight(const rp_encounter *fight, const rp_event *event)
{
    return event->at.time_s > fight->climax.start_s - RP_FIGHT_SLACK_S &&
           event->at.time_s < last_blow(fight)->hit_s + RP_FIGHT_SLACK_S;
}

static bool is_in_fight(const rp_encounter *fight, const rp_event *event)
{
    return is_during_fight(fight, event) && rp_event_is_generated(event);
}

static bool names_boss(const rp_level *level, const rp_event *event, const char *id)
{
    const char *boss = rp_event_boss(level, event);
    return boss && strcmp(boss, id) == 0;
}

static bool is_id_in_use(const rp_level *level, const char *id)
{
    for (size_t i = 0; i < level->events.count; i++)
        if (strcmp(level->events.items[i].id, id) == 0 || names_boss(level, &level->events.items[i], id))
            return true;
    return false;
}

bool rp_encounter_plan(rp_encounter *fight, rp_brief *brief, const rp_auto_config *config, double spacing_s,
                       rp_error *err)
{
    const rp_level *level = brief->level;
    *fight = (rp_encounter){.config = config, .boss_id = "boss"};
    for (int number = 2; is_id_in_use(level, fight->boss_id); number++)
        snprintf(fight->boss_id, sizeof fight->boss_id, "boss%d", number);
    const rp_body *body = rp_body_cache_open(&fight->body_cache, level, true, err)
                              ? rp_body_cache_body(&fight->body_cache, config->boss.body, NULL, err)
                              : NULL;
    if (!body || !rp_weapon_load(&fight->weapon, level, config->boss.weapon, NULL, err) ||
        !rp_climax_find(&fight->climax, brief, spacing_s, err))
        return false;
    fight->plan = rp_damage_plan_make(body, &fight->weapon, &fight->climax);
    brief->arena_flight_beats = fight->climax.lead_beats;
    brief->arena =
        (rp_range){fight->climax.start_s - RP_FIGHT_SLACK_S, last_blow(fight)->hit_s - RP_FIGHT_SLACK_S};
    /* The player watches the last blow land, and runs on over the ground where the boss stood. */
    rp_range finale = {last_blow(fight)->throw_s,
                       rp_tempo_time_s(&level->tempo, last_blow(fight)->hit_beat + fight->climax.lead_beats)};
    bool ok = RP_APPEND(&brief->taken, finale, err);
    for (size_t i = 0; ok && i < fight->plan.count; i++) {
        double throw_s = fight->plan.items[i].opening->throw_s;
        ok = RP_APPEND(&brief->taken, ((rp_range){throw_s - spacing_s, throw_s + spacing_s}), err);
    }
    return ok;
}

/* Clear the event afterwards, even on failure. */
static bool make_span(const rp_level *level, rp_event *event, const char *type, double beat, double end_beat,
                      rp_error *err)
{
    return rp_level_make_event(level, event, type, RP_ANCHOR_BEAT, beat, err) &&
           rp_level_set_end(level, event, end_beat, err);
}

static bool aim(const rp_encounter *fight, rp_event *event, const rp_breakage *breakage, rp_error *err)
{
    return rp_event_set_member(event, "target", rp_value_of_text(fight->boss_id), err) &&
           rp_event_set_member(event, "part", rp_value_of_text(breakage->part->name), err) &&
           (!fight->config->boss.weapon ||
            rp_event_set_member(event, "weapon", rp_value_of_text(fight->config->boss.weapon), err));
}

/* It comes from below, so that the part flies in an arc. */
static bool aim_blow(const rp_encounter *fight, rp_event *event, size_t index, rp_error *err)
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

bool rp_encounter_add_blows(const rp_encounter *fight, rp_events *events, const rp_level *level,
                            rp_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < fight->plan.count; i++) {
        const rp_opening *opening = fight->plan.items[i].opening;
        rp_event event = {0};
        ok = opening->is_auto_aimed ||
             (make_span(level, &event, "shot", opening->throw_beat, opening->hit_beat, err) &&
              aim_blow(fight, &event, i, err) && rp_events_add(events, &event, err));
        rp_event_clear(&event);
    }
    return ok;
}

static bool aim_borrowed_blows(const rp_encounter *fight, rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < fight->plan.count; i++) {
        const rp_opening *opening = fight->plan.items[i].opening;
        rp_event *block = opening->is_auto_aimed ? rp_events_find(&level->events, opening->block_id) : NULL;
        if (block && !(aim_blow(fight, block, i, err) && rp_auto_aim_mark(block, err)))
            return false;
    }
    return true;
}

static bool add_boss(const rp_encounter *fight, rp_level *level, rp_error *err)
{
    rp_event event = {0};
    bool ok = make_span(level, &event, "boss", fight->climax.start_beat, last_blow(fight)->hit_beat, err) &&
              (event.id = rp_strdup(fight->boss_id, err)) &&
              rp_event_set_member(&event, "body", rp_value_of_text(fight->config->boss.body), err) &&
              rp_event_set_member(&event, "lead",
                                  rp_value_rounded(fight->climax.lead_beats, RP_TIME_DECIMALS), err) &&
              rp_event_set_member(&event, "heading", rp_value_of_integer(FACING_THE_RUNNER_DEGREES), err) &&
              rp_event_mark(&event, err) && rp_events_add(&level->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

static double landing_s(const rp_event *strike)
{
    return rp_kind_is(strike->kind, RP_JUDGING_THROW) ? rp_event_end_time_s(strike) : strike->at.time_s;
}

static bool deal_hits(rp_encounter *fight, rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < level->events.count; i++) {
        rp_event *event = &level->events.items[i];
        bool is_auto_aimed =
            fight->climax.auto_aims && is_during_fight(fight, event) && rp_auto_aim_is_possible(level, event);
        bool can_strike =
            (rp_kind_is(event->kind, RP_JUDGING_THROW) || rp_block_must_be_struck(level, event)) &&
            is_in_fight(fight, event);
        const rp_breakage *breakage =
            is_auto_aimed || can_strike ? rp_damage_deal(&fight->plan, landing_s(event)) : NULL;
        if (breakage &&
            !(aim(fight, event, breakage, err) && (!is_auto_aimed || rp_auto_aim_mark(event, err))))
            return false;
    }
    return true;
}

static bool share_damage(const rp_encounter *fight, const rp_level *level, rp_event *event, rp_error *err)
{
    const rp_breakage *breakage = fight->plan.items;
    while (strcmp(breakage->part->name, rp_event_traits(level, event).part) != 0)
        breakage++;
    bool is_last = landing_s(event) > breakage->opening->hit_s - RP_FIGHT_SLACK_S / 2;
    double damage = is_last ? rp_breakage_last_damage(breakage) : rp_breakage_hit_damage(breakage);
    return rp_event_set_member(event, "damage", rp_value_rounded(damage, 1), err) &&
           (rp_auto_aim_is_marked(event) ? rp_auto_aim_mark : rp_event_mark)(event, err);
}

/* An attack comes from the limb that is next to go. Now and then a limb has one more, which only a player who
 * has failed to take it off will meet. */
static bool arm_boss(const rp_encounter *fight, rp_level *level, rp_error *err)
{
    const rp_breakage *first = fight->plan.items, *limb = first, *last = first + fight->plan.count - 1;
    size_t since_spare = 0;
    for (size_t i = 0; i < level->events.count; i++) {
        rp_event *event = &level->events.items[i];
        double announced_beat = event->at.beat - 1;
        if (!rp_kind_has(event->kind, RP_MEMBER_BY) || !is_in_fight(fight, event) ||
            announced_beat < fight->climax.start_beat || event->at.beat >= last->opening->throw_beat)
            continue;
        const rp_breakage *lost = limb;
        while (limb < last && limb->opening->hit_s <= event->at.time_s + RP_FIGHT_SLACK_S)
            limb++;
        bool is_spare = lost != limb && ++since_spare % 2 == 1 && lost->opening->hit_beat <= announced_beat;
        if (!rp_event_set_member(event, "by", rp_value_of_text(fight->boss_id), err) ||
            !rp_event_set_member(event, "part", rp_value_of_text((is_spare ? lost : limb)->part->name),
                                 err) ||
            !rp_event_mark(event, err))
            return false;
    }
    return true;
}

bool rp_encounter_finish(rp_encounter *fight, rp_level *level, rp_error *err)
{
    bool ok = aim_borrowed_blows(fight, level, err) && deal_hits(fight, level, err);
    for (size_t i = 0; ok && i < level->events.count; i++) {
        rp_event *event = &level->events.items[i];
        bool is_aimed = rp_field(event->members, "target") && names_boss(level, event, fight->boss_id);
        ok = !is_aimed || share_damage(fight, level, event, err);
    }
    return ok && arm_boss(fight, level, err) && add_boss(fight, level, err) && rp_level_settle(level, err);
}

void rp_encounter_clear(rp_encounter *fight)
{
    rp_body_cache_clear(&fight->body_cache);
}
