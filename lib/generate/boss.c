/* The fight keeps the generator's rhythm: its presses become the strikes, and only the blows are new.
 * Where the designer's presses leave no room for those, it borrows the designer's blocks. */
#include "generate/boss.h"

#include "base/memory.h"
#include "fight/body.h"
#include "generate/damage.h"
#include "generate/music.h"
#include "level/level.h"
#include "level/mark.h"
#include "place/auto_aim.h"

#include <stdio.h>
#include <string.h>

#define FACING_THE_RUNNER_DEGREES 180

typedef struct duel {
    rp_level *level;
    const rp_auto_config *config;
    rp_climax climax;
    rp_dooms dooms;
    char boss_id[32];
} duel;

static const rp_opening *last_blow(const duel *d)
{
    return &d->climax.openings[d->climax.opening_count - 1];
}

static bool is_during_fight(const duel *d, const rp_event *event)
{
    return event->at.time_s > d->climax.start_s - RP_FIGHT_SLACK_S &&
           event->at.time_s < last_blow(d)->hit_s + RP_FIGHT_SLACK_S;
}

static bool is_in_fight(const duel *d, const rp_event *event)
{
    return is_during_fight(d, event) && rp_event_is_generated(event);
}

/* The boss needs level ground, and every shot must end on it. */
static bool becomes_shot(const duel *d, const rp_event *event)
{
    return (rp_kind_flies(event->kind) || rp_kind_is(event->kind, RP_JUDGING_THROW)) && is_in_fight(d, event);
}

static bool is_in_the_way(const rp_event *event, void *context)
{
    const duel *d = context;
    bool is_unwanted =
        becomes_shot(d, event) && event->at.beat + d->climax.lead_beats >= last_blow(d)->hit_beat;
    for (size_t i = 0; i < d->dooms.count; i++)
        is_unwanted |= rp_climax_crowds(&d->climax, d->dooms.items[i].opening, event);
    return is_unwanted && is_in_fight(d, event);
}

/* Clear the event afterwards, even on failure. */
static bool make_span(const duel *d, rp_event *event, const char *type, double beat, double end_beat,
                      rp_error *err)
{
    return rp_level_make_event(d->level, event, type, RP_ANCHOR_BEAT, beat, err) &&
           rp_level_set_end(d->level, event, end_beat, err);
}

static bool make_room(duel *d, rp_error *err)
{
    rp_events *events = &d->level->events;
    for (size_t i = 0; i < events->count; i++) {
        rp_event *event = &events->items[i];
        double beat = event->at.beat;
        if (!becomes_shot(d, event))
            continue;
        rp_event_clear(event);
        if (!make_span(d, event, "shot", beat, beat + d->climax.lead_beats, err) ||
            !rp_event_mark(event, err))
            return false;
    }
    rp_events_remove_if(events, is_in_the_way, d);
    return true;
}

static bool aim(const duel *d, rp_event *event, const rp_doom *doom, rp_error *err)
{
    return rp_event_set_member(event, "target", rp_value_of_text(d->boss_id), err) &&
           rp_event_set_member(event, "part", rp_value_of_text(doom->part->name), err) &&
           (!d->config->boss.weapon ||
            rp_event_set_member(event, "weapon", rp_value_of_text(d->config->boss.weapon), err));
}

/* It comes from below, so that the part flies in an arc. */
static bool aim_blow(const duel *d, rp_event *event, size_t index, rp_error *err)
{
    double rise = 0.3 + 0.6 * rp_music_chance(d->config->seed, "blow", (long)index);
    return aim(d, event, &d->dooms.items[index], err) &&
           rp_event_set_member(
               event, "direction",
               RP_LIST(rp_value_of_integer(1), rp_value_of_integer(0), rp_value_rounded(rise, 1)), err);
}

static bool add_blow(duel *d, size_t index, rp_error *err)
{
    const rp_opening *opening = d->dooms.items[index].opening;
    if (opening->is_borrowed) {
        rp_event *block = &d->level->events.items[opening->block];
        return aim_blow(d, block, index, err) && rp_auto_aim_mark(block, err);
    }
    rp_event event = {0};
    bool ok = make_span(d, &event, "shot", opening->throw_beat, opening->hit_beat, err) &&
              aim_blow(d, &event, index, err) && rp_events_add(&d->level->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

static bool add_boss(duel *d, rp_error *err)
{
    rp_event event = {0};
    bool ok =
        make_span(d, &event, "boss", d->climax.start_beat, last_blow(d)->hit_beat, err) &&
        (event.id = rp_strdup(d->boss_id, err)) &&
        rp_event_set_member(&event, "body", rp_value_of_text(d->config->boss.body), err) &&
        rp_event_set_member(&event, "lead", rp_value_rounded(d->climax.lead_beats, RP_TIME_DECIMALS), err) &&
        rp_event_set_member(&event, "heading", rp_value_of_integer(FACING_THE_RUNNER_DEGREES), err) &&
        rp_event_mark(&event, err) && rp_events_add(&d->level->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

static bool can_strike(const duel *d, const rp_event *event)
{
    return (rp_kind_is(event->kind, RP_JUDGING_THROW) || rp_block_must_be_struck(d->level, event)) &&
           is_in_fight(d, event);
}

static bool can_borrow(const duel *d, const rp_event *event)
{
    return d->climax.borrows && is_during_fight(d, event) && rp_auto_aim_is_possible(d->level, event);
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

static bool deal_hits(duel *d, rp_error *err)
{
    for (size_t i = 0; i < d->level->events.count; i++) {
        rp_event *event = &d->level->events.items[i];
        bool is_borrowed = can_borrow(d, event);
        const rp_doom *doom =
            is_borrowed || can_strike(d, event) ? rp_dooms_deal(&d->dooms, landing_s(event)) : NULL;
        if (doom && !(aim(d, event, doom, err) && (!is_borrowed || rp_auto_aim_mark(event, err))))
            return false;
    }
    return true;
}

static bool share_damage(const duel *d, rp_event *event, rp_error *err)
{
    const rp_doom *doom = d->dooms.items;
    while (strcmp(doom->part->name, rp_event_traits(d->level, event).part) != 0)
        doom++;
    bool is_last = landing_s(event) > doom->opening->hit_s - RP_FIGHT_SLACK_S / 2;
    double damage = is_last ? rp_doom_last_damage(doom) : rp_doom_hit_damage(doom);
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
static bool write_fight(duel *d, bool *beatable, rp_error *err)
{
    strcpy(d->boss_id, "boss");
    for (int number = 2; is_id_in_use(d->level, d->boss_id); number++)
        snprintf(d->boss_id, sizeof d->boss_id, "boss%d", number);
    bool ok = true;
    for (size_t i = 0; ok && i < d->dooms.count; i++)
        ok = add_blow(d, i, err);
    ok = ok && make_room(d, err) &&
         rp_auto_finish(d->level, d->config->from_s, d->config->to_s, beatable, err) && deal_hits(d, err);
    for (size_t i = 0; ok && i < d->level->events.count; i++) {
        rp_event *event = &d->level->events.items[i];
        bool is_aimed = rp_field(event->members, "target") && strikes(d->level, event, d->boss_id);
        ok = !is_aimed || share_damage(d, event, err);
    }
    return ok && add_boss(d, err) && rp_level_settle(d->level, err);
}

bool rp_boss_add(rp_level *level, const rp_auto_config *config, bool *beatable, rp_error *err)
{
    duel d = {.level = level, .config = config};
    rp_body_cache body_cache;
    rp_weapon weapon;
    const rp_body *body = rp_body_cache_open(&body_cache, level, true, err)
                              ? rp_body_cache_body(&body_cache, config->boss.body, NULL, err)
                              : NULL;
    bool ok = body && rp_weapon_load(&weapon, level, config->boss.weapon, NULL, err) &&
              rp_climax_find(&d.climax, level, config, err);
    if (ok)
        d.dooms = rp_dooms_plan(body, &weapon, &d.climax);
    ok = ok && write_fight(&d, beatable, err);
    rp_body_cache_clear(&body_cache);
    return ok;
}
