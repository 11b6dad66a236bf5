#include "fight/record.h"

rp_value *rp_record_join(rp_value *first, rp_value *second)
{
    rp_error err;
    bool ok = first && second;
    for (const rp_value *member; ok && (member = rp_object_at(second, 0));)
        ok = rp_object_set(first, member->key, rp_object_take(second, member->key), &err);
    rp_value_free(second);
    if (!ok)
        rp_value_free(first);
    return ok ? first : NULL;
}

rp_value *rp_record_append(rp_value *list, rp_value *item)
{
    rp_error err;
    if (rp_list_add(list, item, &err))
        return list;
    rp_value_free(list);
    return NULL;
}

rp_value *rp_record_vector(rp_vec3 vector, int decimals)
{
    return RP_LIST(rp_value_rounded(vector.x, decimals), rp_value_rounded(vector.y, decimals),
                   rp_value_rounded(vector.z, decimals));
}

rp_value *rp_record_parts(const rp_fighter *fighter, size_t top)
{
    rp_value *list = rp_value_new(RP_VALUE_LIST);
    for (size_t i = 0; i < fighter->body->parts.count; i++)
        if (fighter->parts[i].left_with == top)
            list = rp_record_append(list, rp_value_of_text(fighter->body->parts.items[i].name));
    return list;
}

static rp_value *figure(double value)
{
    return rp_value_rounded(value, RP_FINE_DECIMALS);
}

rp_value *rp_record_hit(const rp_fighter *fighter, const rp_blow *blow)
{
    const rp_weapon *weapon = &blow->weapon;
    rp_value *record =
        RP_OBJECT({"target", rp_value_of_text(fighter->name)},
                  {"part", rp_value_of_text(fighter->body->parts.items[blow->part].name)},
                  {"momentum", figure(rp_weapon_momentum(weapon))}, {"hp", figure(blow->hp)},
                  {"damage", figure(weapon->damage)}, {"impulse", figure(rp_weapon_impulse(weapon))},
                  {"force", figure(rp_weapon_impulse(weapon) / weapon->contact_s)},
                  {"point", rp_record_vector(blow->point, RP_X_DECIMALS)},
                  {"direction", rp_record_vector(blow->direction, RP_FINE_DECIMALS)});
    return weapon->name ? rp_record_join(record, RP_OBJECT({"weapon", rp_value_of_text(weapon->name)}))
                        : record;
}

rp_value *rp_record_break(const rp_fighter *fighter, const rp_blow *blow, double units_per_metre)
{
    const rp_fragment *fragment = &blow->fragment;
    rp_mat3 inertia_kg_m2 =
        rp_mat3_scale(rp_fragment_inertia(fragment), 1 / (units_per_metre * units_per_metre));
    rp_value *rows = rp_value_new(RP_VALUE_LIST);
    for (int i = 0; i < 3; i++)
        rows = rp_record_append(rows, rp_record_vector(inertia_kg_m2.row[i], RP_FINE_DECIMALS));
    return RP_OBJECT({"target", rp_value_of_text(fighter->name)},
                     {"part", rp_value_of_text(fighter->body->parts.items[blow->part].name)},
                     {"parts", rp_record_parts(fighter, fragment->top)},
                     {"cause", rp_value_of_text(blow->by_impulse ? "impulse" : "damage")},
                     {"vital", rp_value_of_bool(blow->ends)}, {"mass", figure(fragment->mass.mass)},
                     {"centre", rp_record_vector(fragment->pose.position, RP_X_DECIMALS)},
                     {"velocity", rp_record_vector(fragment->velocity, RP_X_DECIMALS)},
                     {"spin", rp_record_vector(fragment->spin_rad_s, RP_FINE_DECIMALS)}, {"inertia", rows});
}
