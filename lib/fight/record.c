#include "fight/record.h"

json_t *rp_record_join(json_t *first, json_t *second)
{
    if (json_object_update_new(first, second) == 0)
        return first;
    json_decref(first);
    return NULL;
}

json_t *rp_record_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *rp_record_vector(rp_vec3 vector, int decimals)
{
    json_t *list = json_array();
    for (int axis = 0; axis < 3; axis++)
        list = rp_record_append(list, rp_json_rounded(rp_vec3_at(vector, axis), decimals));
    return list;
}

json_t *rp_record_parts(const rp_fighter *fighter, size_t top)
{
    json_t *list = json_array();
    for (size_t i = 0; i < fighter->body->parts.count; i++)
        if (fighter->parts[i].left_with == top)
            list = rp_record_append(list, json_string(fighter->body->parts.items[i].name));
    return list;
}

static json_t *figure(double value)
{
    return rp_json_rounded(value, RP_FINE_DECIMALS);
}

json_t *rp_record_hit(const rp_fighter *fighter, const rp_blow *blow)
{
    const rp_weapon *weapon = &blow->weapon;
    json_t *record =
        RP_JSON_OBJECT({"target", json_string(fighter->name)},
                       {"part", json_string(fighter->body->parts.items[blow->part].name)},
                       {"momentum", figure(rp_weapon_momentum(weapon))}, {"hp", figure(blow->hp)},
                       {"damage", figure(weapon->damage)}, {"impulse", figure(rp_weapon_impulse(weapon))},
                       {"force", figure(rp_weapon_impulse(weapon) / weapon->contact_s)},
                       {"point", rp_record_vector(blow->point, RP_X_DECIMALS)},
                       {"direction", rp_record_vector(blow->direction, RP_FINE_DECIMALS)});
    return weapon->name ? rp_record_join(record, RP_JSON_OBJECT({"weapon", json_string(weapon->name)}))
                        : record;
}

json_t *rp_record_break(const rp_fighter *fighter, const rp_blow *blow, double units_per_metre)
{
    const rp_fragment *fragment = &blow->fragment;
    rp_mat3 inertia_kg_m2 =
        rp_mat3_scale(rp_fragment_inertia(fragment), 1 / (units_per_metre * units_per_metre));
    json_t *rows = json_array();
    for (int i = 0; i < 3; i++)
        rows = rp_record_append(rows, rp_record_vector(inertia_kg_m2.row[i], RP_FINE_DECIMALS));
    return RP_JSON_OBJECT({"target", json_string(fighter->name)},
                          {"part", json_string(fighter->body->parts.items[blow->part].name)},
                          {"parts", rp_record_parts(fighter, fragment->top)},
                          {"cause", json_string(blow->by_impulse ? "impulse" : "damage")},
                          {"vital", json_boolean(blow->ends)}, {"mass", figure(fragment->mass.mass)},
                          {"centre", rp_record_vector(fragment->pose.position, RP_X_DECIMALS)},
                          {"velocity", rp_record_vector(fragment->velocity, RP_X_DECIMALS)},
                          {"spin", rp_record_vector(fragment->spin_rad_s, RP_FINE_DECIMALS)},
                          {"inertia", rows});
}
