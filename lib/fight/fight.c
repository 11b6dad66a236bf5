#include "fight/fight.h"

#include "base/memory.h"
#include "base/number.h"
#include "fight/baked.h"

#define MOMENT_S 1e-3 /* over which a boss's speed is taken */

/* When the runner reaches the place at which the boss stands at `time_s`. */
static double reached_s(const rp_fight *fight, const rp_boss *boss, double time_s)
{
    const rp_event *event = boss->event;
    if (!event->has_end)
        return event->at.time_s;
    time_s = fmax(event->at.time_s, fmin(time_s, event->end.time_s));
    return rp_tempo_after_s(&fight->course.tempo, time_s, boss->lead_beats);
}

rp_transform rp_boss_pose(const rp_fight *fight, const rp_boss *boss, double time_s)
{
    double there_s = reached_s(fight, boss, time_s);
    rp_vec3 feet = {rp_course_x(&fight->course, there_s), 0, rp_course_floor_z(&fight->course, there_s)};
    return (rp_transform){feet, rp_quat_from_heading(boss->heading_degrees)};
}

const rp_boss *rp_fall_boss(const rp_fight *fight, const rp_fall *fall)
{
    return &fight->bosses.items[fight->attacks.items[fall->attack].boss];
}

const rp_motion *rp_fall_motion(const rp_fight *fight, const rp_fall *fall)
{
    return &rp_fall_boss(fight, fall)->fighter.body->parts.items[fall->fragment.top].motion;
}

/* `ids` leads from each boss's id to its index. */
static bool add_boss(rp_fight *fight, const rp_event *event, rp_index *ids, rp_error *err)
{
    rp_traits traits = rp_event_traits(fight->body_cache.level, event);
    if (!traits.body)
        return true;
    if (fight->bosses.count == RP_MAX_BOSSES)
        return rp_fail(err, "more than %d bosses have bodies, which is the limit", RP_MAX_BOSSES);
    rp_boss boss = {event, traits.lead_beats, traits.heading_degrees, {.name = event->id}};
    const rp_body *body =
        rp_body_cache_body(&fight->body_cache, traits.body, RP_IN_KEY(RP_EVENT_PLACE(event), "body"), err);
    if (body && body->has_limbs && !rp_field(event->members, "heading"))
        boss.heading_degrees = 180;
    return body && (rp_index_has(ids, event->id) || rp_index_put(ids, event->id, fight->bosses.count, err)) &&
           RP_APPEND(&fight->bosses, boss, err) &&
           rp_fighter_equip(&fight->bosses.items[fight->bosses.count - 1].fighter, body, err);
}

/* A point or a ray is in the body's own axes, since the boss moves; a direction alone is in the level's. */
static bool read_strike(const rp_fight *fight, const rp_event *event, const rp_index *ids, size_t *boss_index,
                        rp_sight *sight, rp_weapon *weapon, rp_error *err)
{
    rp_hit_form hit;
    if (!rp_hit_of_event(&hit, fight->body_cache.level, event, err))
        return false;
    const size_t *index = rp_index_find(ids, hit.target);
    if (!index)
        return rp_fail_name(err, RP_IN_KEY(RP_EVENT_PLACE(event), "target"), hit.target,
                            "bosses that have a body", ids);
    *boss_index = *index;
    *weapon = hit.weapon;
    const rp_boss *boss = &fight->bosses.items[*boss_index];
    if (boss->fighter.body->parts.count == 0)
        return true; /* its model was not opened */
    if (!rp_sight_of(sight, boss->fighter.body, &hit, (rp_transform){.rotation = RP_QUAT_IDENTITY},
                     RP_EVENT_PLACE(event), err))
        return false;
    if (!hit.has_ray)
        sight->direction = rp_quat_rotate(rp_quat_from_heading(-boss->heading_degrees), sight->direction);
    return true;
}

/* A part that is named with no target would be passed over in silence. */
static bool check_strike(const rp_fight *fight, const rp_event *event, const rp_index *ids, rp_error *err)
{
    const rp_level *level = fight->body_cache.level;
    size_t boss;
    rp_sight sight;
    rp_weapon weapon;
    if (rp_event_strikes(level, event))
        return read_strike(fight, event, ids, &boss, &sight, &weapon, err);
    if (ids->count == 0)
        return true;
    bool can_strike = rp_kind_has(event->kind, RP_MEMBER_TARGET);
    const rp_value *target = rp_field(event->members, "target");
    static const char *const keys[] = {"target", NULL};
    if (can_strike && !rp_field_check_case(event->members, RP_EVENT_PLACE(event), keys, err))
        return false;
    if (can_strike && rp_field(event->members, "part"))
        return rp_fail_field(err, RP_IN_KEY(RP_EVENT_PLACE(event), "target"), NULL,
                             "the id of a boss, to go with its part");
    if (rp_value_is(target, RP_VALUE_TEXT) && rp_index_has(ids, rp_value_text(target)))
        return rp_fail_field(err, RP_IN_KEY(RP_EVENT_PLACE(event), "target"), target,
                             "none: only a shot or a block can strike");
    return true;
}

static bool read_fight(rp_fight *fight, const rp_level *level, bool has_shapes, bool has_first_rules,
                       rp_index *ids, rp_error *err)
{
    *fight = (rp_fight){0};
    const rp_events *events = &level->events;
    bool ok = rp_body_cache_open(&fight->body_cache, level, has_shapes, err);
    fight->body_cache.has_first_rules = has_first_rules;
    for (size_t i = 0; ok && i < events->count; i++)
        ok = !rp_kind_has(events->items[i].kind, RP_MEMBER_BODY) ||
             add_boss(fight, &events->items[i], ids, err);
    for (size_t i = 0; ok && i < events->count; i++)
        ok = check_strike(fight, &events->items[i], ids, err);
    return ok;
}

static int compare_attacks(const void *left, const void *right)
{
    const rp_attack *a = left, *b = right;
    return a->time_s != b->time_s ? rp_compare(a->time_s, b->time_s)
                                  : rp_compare((double)a->piece, (double)b->piece);
}

static bool list_attacks(rp_fight *fight, rp_error *err)
{
    for (size_t i = 0; i < fight->course.pieces.count; i++) {
        const rp_piece *piece = &fight->course.pieces.items[i];
        if (!rp_event_strikes(fight->course.level, piece->event))
            continue;
        if (fight->attacks.count == RP_MAX_STRIKES)
            return rp_fail(err, "more than %d events strike a boss, which is the limit", RP_MAX_STRIKES);
        rp_attack attack = {.piece = i, .time_s = rp_round(piece->end_s, RP_TIME_DECIMALS)};
        if (!RP_APPEND(&fight->attacks, attack, err))
            return false;
    }
    rp_sort(fight->attacks.items, fight->attacks.count, sizeof(rp_attack), compare_attacks);
    return true;
}

static bool add_fall(rp_fight *fight, size_t attack, rp_fragment fragment, rp_error *err)
{
    const rp_attack *cause = &fight->attacks.items[attack];
    double there_s = reached_s(fight, &fight->bosses.items[cause->boss], cause->time_s);
    rp_fall fall = {attack, fragment, rp_course_ground_z(&fight->course, there_s)};
    return fight->falls.count < RP_MAX_FRAGMENTS
               ? RP_APPEND(&fight->falls, fall, err)
               : rp_fail(err, "more than %d pieces break off, which is the limit", RP_MAX_FRAGMENTS);
}

static bool add_falls(rp_fight *fight, size_t attack, rp_error *err)
{
    const rp_blow *blow = &fight->attacks.items[attack].blow;
    rp_fighter *fighter = &fight->bosses.items[fight->attacks.items[attack].boss].fighter;
    bool ok = add_fall(fight, attack, blow->fragment, err);
    for (size_t i = 0; ok && blow->ends && i < fighter->body->parts.count; i++)
        if (rp_fighter_has(fighter, i) && fighter->body->parts.items[i].depth == 0)
            ok = add_fall(fight, attack, rp_fighter_drop(fighter, i), err);
    return ok;
}

static bool carry_out(rp_fight *fight, size_t index, const rp_index *ids, rp_error *err)
{
    rp_attack *attack = &fight->attacks.items[index];
    rp_sight sight = {0};
    rp_weapon weapon;
    if (!read_strike(fight, fight->course.pieces.items[attack->piece].event, ids, &attack->boss, &sight,
                     &weapon, err))
        return false;
    rp_boss *boss = &fight->bosses.items[attack->boss];
    rp_fighter *fighter = &boss->fighter;
    fighter->pose = rp_boss_pose(fight, boss, attack->time_s);
    double x_before = rp_boss_pose(fight, boss, attack->time_s - MOMENT_S).position.x;
    fighter->velocity = (rp_vec3){(fighter->pose.position.x - x_before) / MOMENT_S, 0, 0};
    rp_spot spot;
    attack->outcome = rp_fighter_aim(fighter, sight, fight->body_cache.level->units_per_metre, &spot);
    if (attack->outcome == RP_AIM_HITS)
        attack->blow = rp_fighter_take_hit(fighter, spot, &weapon, fight->body_cache.level->units_per_metre);
    return !attack->blow.breaks || add_falls(fight, index, err);
}

static bool plan(rp_fight *fight, const rp_level *level, bool has_first_rules, rp_error *err)
{
    rp_index ids = {0};
    bool ok = read_fight(fight, level, true, has_first_rules, &ids, err) &&
              (ids.count == 0 || (rp_course_build(&fight->course, level, err) && list_attacks(fight, err)));
    for (size_t i = 0; ok && i < fight->attacks.count; i++)
        ok = carry_out(fight, i, &ids, err);
    rp_index_clear(&ids);
    return ok;
}

/* A fight that the first rules baked, and that has not been changed since, keeps its results. */
bool rp_fight_plan(rp_fight *fight, const rp_level *level, rp_error *err)
{
    bool ok = plan(fight, level, false, err), is_fresh = false;
    if (!level->fracture.digest || fight->body_cache.triangles == 0 || (!ok && err->out_of_memory))
        return ok;
    if (ok && !rp_baked_is_fresh(level, fight, &is_fresh, err))
        return false;
    if (is_fresh)
        return true;
    rp_fight first;
    rp_error why_not = {0};
    if (plan(&first, level, true, &why_not))
        rp_baked_is_fresh(level, &first, &is_fresh, &why_not);
    rp_fight_clear(&first);
    if (why_not.out_of_memory)
        return rp_fail_memory(err);
    if (is_fresh)
        rp_fight_clear(fight);
    return is_fresh ? plan(fight, level, true, err) : ok;
}

bool rp_fight_check(const rp_level *level, rp_error *err)
{
    rp_fight fight;
    rp_index ids = {0};
    bool ok = read_fight(&fight, level, false, false, &ids, err) &&
              rp_body_cache_load_all(&fight.body_cache, err) && rp_threats_read(&fight, NULL, err);
    rp_index_clear(&ids);
    rp_fight_clear(&fight);
    return ok;
}

void rp_fight_clear(rp_fight *fight)
{
    for (size_t i = 0; i < fight->bosses.count; i++)
        rp_fighter_clear(&fight->bosses.items[i].fighter);
    free(fight->bosses.items);
    free(fight->attacks.items);
    free(fight->falls.items);
    rp_body_cache_clear(&fight->body_cache);
    rp_course_clear(&fight->course);
    *fight = (rp_fight){0};
}
