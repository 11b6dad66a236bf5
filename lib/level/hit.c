#include "level/hit.h"

#include "level/types.h"

#include <math.h>

#define MIN_SPEED_M_S 1e-3
#define MAX_SPEED_M_S 1e6
#define SHORTEST_DIRECTION 1e-12

static const char *const WEAPON_KEYS[] = {"mass", "speed", "damage", "contact_time", "bounce", "range", NULL};
static const char *const HIT_KEYS[] = {"target", "part", "point", "direction", "ray", "weapon", NULL};

static bool read_figures(rp_weapon *weapon, const json_t *object, const rp_where *in, rp_error *err)
{
    return rp_field_check_case(object, in, WEAPON_KEYS, err) &&
           rp_field_number(object, in, "mass", RP_MIN_MASS_KG, RP_MAX_MASS_KG, &weapon->mass_kg, err) &&
           rp_field_number(object, in, "speed", MIN_SPEED_M_S, MAX_SPEED_M_S, &weapon->speed_m_s, err) &&
           rp_field_number(object, in, "damage", 0, RP_MAX_HP, &weapon->damage, err) &&
           rp_field_number(object, in, "contact_time", 1e-9, 60, &weapon->contact_s, err) &&
           rp_field_number(object, in, "bounce", 0, 1, &weapon->bounce, err) &&
           rp_field_number(object, in, "range", 1e-3, 1e6, &weapon->range_m, err);
}

bool rp_weapon_load(rp_weapon *weapon, const rp_level *level, const char *name, const rp_where *place,
                    rp_error *err)
{
    *weapon = (rp_weapon){.mass_kg = 5, .speed_m_s = 200, .damage = 40, .contact_s = 0.01, .range_m = 1000};
    json_t *weapons = NULL;
    if (!name)
        return true;
    if (!rp_field_object(level->members, NULL, "weapons", &weapons, err))
        return false;
    void *entry = json_object_iter_at(weapons, name);
    if (!entry)
        return rp_fail_name(err, place, name, "level's weapons", weapons);
    weapon->name = json_object_iter_key(entry);
    const json_t *object = json_object_iter_value(entry);
    const rp_where *in = RP_IN_KEY(RP_IN_KEY(NULL, "weapons"), name);
    return rp_value_is_object(object, in, err) && read_figures(weapon, object, in, err);
}

bool rp_weapons_check(const rp_level *level, rp_error *err)
{
    json_t *weapons = NULL, *object;
    const char *name;
    if (!rp_field_object(level->members, NULL, "weapons", &weapons, err))
        return false;
    json_object_foreach (weapons, name, object) {
        rp_weapon weapon;
        if (!rp_weapon_load(&weapon, level, name, NULL, err))
            return false;
    }
    return true;
}

double rp_weapon_momentum(const rp_weapon *weapon)
{
    return weapon->mass_kg * weapon->speed_m_s;
}

double rp_weapon_impulse(const rp_weapon *weapon)
{
    return rp_weapon_momentum(weapon) * (1 + weapon->bounce);
}

bool rp_field_direction(const json_t *object, const rp_where *in, double direction[3], rp_error *err)
{
    const json_t *found = rp_field(object, "direction");
    return !found ||
           (rp_field_numbers(object, in, "direction", -RP_MAX_X, RP_MAX_X, direction, 3, err) &&
            (fabs(direction[0]) + fabs(direction[1]) + fabs(direction[2]) >= SHORTEST_DIRECTION ||
             rp_fail_field(err, RP_IN_KEY(in, "direction"), found, "three numbers that are not all 0")));
}

static bool read_aim(rp_hit_form *hit, const json_t *object, const rp_where *in, rp_error *err)
{
    json_t *ray = NULL;
    if (!rp_field_object(object, in, "ray", &ray, err))
        return false;
    hit->has_ray = ray;
    hit->has_point = rp_field(object, "point");
    if (!ray)
        return rp_field_numbers(object, in, "point", -RP_MAX_X, RP_MAX_X, hit->point, 3, err) &&
               rp_field_direction(object, in, hit->direction, err);
    const char *stray = hit->has_point ? "point" : "direction";
    if (rp_field(object, stray))
        return rp_fail_field(err, RP_IN_KEY(in, stray), rp_field(object, stray), "none beside a \"ray\"");
    const rp_where *in_ray = RP_IN_KEY(in, "ray");
    return rp_field_require(ray, in_ray, "origin", "a list of 3 numbers", err) &&
           rp_field_require(ray, in_ray, "direction", "a list of 3 numbers", err) &&
           rp_field_numbers(ray, in_ray, "origin", -RP_MAX_X, RP_MAX_X, hit->point, 3, err) &&
           rp_field_direction(ray, in_ray, hit->direction, err);
}

bool rp_hit_read(rp_hit_form *hit, const json_t *object, const rp_where *in, const rp_level *level,
                 rp_error *err)
{
    *hit = (rp_hit_form){.direction = {1, 0, 0}};
    const char *weapon = NULL;
    return rp_field_check_case(object, in, HIT_KEYS, err) &&
           rp_field_require(object, in, "target", "the name of what is hit", err) &&
           rp_field_string(object, in, "target", &hit->target, err) &&
           rp_field_string(object, in, "part", &hit->part, err) && read_aim(hit, object, in, err) &&
           rp_field_string(object, in, "weapon", &weapon, err) &&
           rp_weapon_load(&hit->weapon, level, weapon, RP_IN_KEY(in, "weapon"), err) &&
           read_figures(&hit->weapon, object, in, err);
}

bool rp_event_strikes(const rp_level *level, const rp_event *event)
{
    return rp_kind_has(event->kind, RP_MEMBER_TARGET) && rp_event_member(level, event, "target");
}

static bool gather(json_t **members, const rp_level *level, const rp_event *event, const char *const *keys,
                   rp_error *err)
{
    for (; *keys; keys++) {
        json_t *value = rp_event_member(level, event, *keys);
        if (value && !rp_json_put(members, *keys, json_incref(value), err))
            return false;
    }
    return true;
}

bool rp_hit_of_event(rp_hit_form *hit, const rp_level *level, const rp_event *event, rp_error *err)
{
    const rp_where *in = RP_IN_INDEX(RP_IN_KEY(NULL, "events"), event->source_index);
    json_t *members = NULL;
    bool ok = rp_field_check_case(event->members, in, HIT_KEYS, err) &&
              rp_field_check_case(event->members, in, WEAPON_KEYS, err) &&
              gather(&members, level, event, HIT_KEYS, err) &&
              gather(&members, level, event, WEAPON_KEYS, err) && rp_hit_read(hit, members, in, level, err);
    json_decref(members);
    return ok;
}
