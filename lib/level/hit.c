#include "level/hit.h"

#include "level/format.h"
#include "level/level.h"

#include <math.h>
#include <string.h>

#define SHORTEST_DIRECTION 1e-12

bool rp_weapon_load(rp_weapon *weapon, const rp_level *level, const char *name, const rp_where *place,
                    rp_error *err)
{
    *weapon = (rp_weapon){0};
    rp_table_init(rp_weapon_members, weapon);
    if (!name)
        return true;
    size_t position = rp_object_find(rp_level_member(level, "weapons"), name);
    if (position >= level->weapons.count)
        return rp_fail_name(err, place, name, "level's weapons", &level->weapons);
    *weapon = level->weapons.items[position];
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

bool rp_expect_direction(const rp_value *found, const rp_where *place, double direction[3], rp_error *err)
{
    return rp_expect_numbers(found, place, -RP_MAX_X, RP_MAX_X, direction, 3, err) &&
           (fabs(direction[0]) + fabs(direction[1]) + fabs(direction[2]) >= SHORTEST_DIRECTION ||
            rp_fail_field(err, place, found, "three numbers that are not all 0"));
}

bool rp_field_direction(const rp_value *object, const rp_where *in, double direction[3], rp_error *err)
{
    const rp_value *found = rp_field(object, "direction");
    return !found || rp_expect_direction(found, RP_IN_KEY(in, "direction"), direction, err);
}

/* All but the weapon, whose name it gives. */
static bool read_aim(rp_hit_form *hit, const char **weapon, const rp_level *level, const rp_event *event,
                     const rp_where *in, rp_error *err)
{
    rp_stated_hit stated = {0};
    rp_table_init(rp_hit_members, &stated);
    if (!rp_event_read_members(level, event, rp_hit_members, &stated, in, RP_ALL_CASES, err))
        return false;
    if (!stated.target)
        return rp_fail_field(err, RP_IN_KEY(in, "target"), NULL, "the name of what is hit");
    *weapon = stated.weapon;
    *hit = (rp_hit_form){.target = stated.target,
                         .part = stated.part,
                         .has_point = !isnan(stated.point[0]),
                         .has_ray = !isnan(stated.ray.origin[0]),
                         .direction = {1, 0, 0}};
    bool has_direction = !isnan(stated.direction[0]);
    const char *stray = hit->has_point ? "point" : "direction";
    if (hit->has_ray && (hit->has_point || has_direction))
        return rp_fail_field(err, RP_IN_KEY(in, stray), rp_event_member(level, event, stray),
                             "none beside a \"ray\"");
    if (hit->has_ray || hit->has_point)
        memcpy(hit->point, hit->has_ray ? stated.ray.origin : stated.point, sizeof hit->point);
    if (hit->has_ray || has_direction)
        memcpy(hit->direction, hit->has_ray ? stated.ray.direction : stated.direction, sizeof hit->direction);
    return true;
}

static bool read_hit(rp_hit_form *hit, const rp_level *level, const rp_event *event, const rp_where *in,
                     bool finds_weapon, rp_error *err)
{
    const char *weapon;
    return read_aim(hit, &weapon, level, event, in, err) &&
           rp_weapon_load(&hit->weapon, level, finds_weapon ? weapon : NULL, RP_IN_KEY(in, "weapon"), err) &&
           rp_event_read_members(level, event, rp_weapon_members, &hit->weapon, in, RP_ALL_CASES, err);
}

bool rp_hit_read(rp_hit_form *hit, const rp_value *object, const rp_where *in, const rp_level *level,
                 rp_error *err)
{
    return read_hit(hit, level, &(rp_event){.members = (rp_value *)object}, in, true, err);
}

bool rp_event_strikes(const rp_level *level, const rp_event *event)
{
    return rp_kind_has(event->kind, RP_MEMBER_TARGET) && rp_event_member(level, event, "target");
}

bool rp_hit_of_event(rp_hit_form *hit, const rp_level *level, const rp_event *event, rp_error *err)
{
    return read_hit(hit, level, event, RP_EVENT_PLACE(event), true, err);
}

bool rp_hit_check(const rp_level *level, const rp_event *event, const rp_where *place, rp_error *err)
{
    rp_hit_form hit;
    return read_hit(&hit, level, event, place, false, err);
}
