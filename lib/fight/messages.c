#include "fight/messages.h"

#include "fight/record.h"
#include "fight/request.h"

void rp_tell(rp_text *out, const rp_arena *arena, const char *type, rp_value *members)
{
    rp_text_printf(out, "{\"type\": \"%s\"", type);
    rp_object_write_members(out, members);
    rp_text_add(out, ", \"time\": ");
    rp_text_add_decimal(out, arena->now_s, RP_TIME_DECIMALS);
    rp_text_add(out, "}\n");
    out->failed |= !members;
    rp_value_free(members);
}

static rp_value *name_or_null(const char *name)
{
    return name ? rp_value_of_text(name) : rp_value_new(RP_VALUE_NULL);
}

rp_value *rp_tell_of_actor(const rp_arena *arena, size_t index, bool is_placed)
{
    const rp_actor *actor = &arena->actors.items[index];
    rp_value *members = actor->team == RP_TEAM_NONE
                            ? RP_OBJECT({"target", rp_value_of_text(actor->name)})
                            : RP_OBJECT({"player", rp_value_of_text(actor->name)},
                                        {"team", rp_value_of_text(rp_team_names[actor->team])});
    if (!is_placed)
        return members;
    rp_fighter fighter = rp_arena_fighter(arena, index);
    return rp_record_join(members,
                          RP_OBJECT({"position", rp_record_vector(fighter.pose.position, RP_X_DECIMALS)},
                                    {"velocity", rp_record_vector(fighter.velocity, RP_X_DECIMALS)},
                                    {"heading", rp_value_rounded(actor->heading_degrees, RP_FINE_DECIMALS)},
                                    {"pitch", rp_value_rounded(actor->pitch_degrees, RP_FINE_DECIMALS)}));
}

/* The body's name, and the hit points of each part that stands. */
static rp_value *record_body(const rp_fighter *fighter)
{
    const rp_body *body = fighter->body;
    rp_value *parts = rp_value_new(RP_VALUE_OBJECT);
    for (size_t i = 0; body && i < body->parts.count; i++) {
        if (rp_fighter_has(fighter, i)) {
            rp_value *hp = rp_value_rounded(fighter->parts[i].hp, RP_FINE_DECIMALS);
            parts = rp_record_join(parts, RP_OBJECT({body->parts.items[i].name, hp}));
        }
    }
    return RP_OBJECT({"body", name_or_null(body ? body->name : NULL)}, {"hp", parts});
}

void rp_tell_body(rp_text *out, const rp_arena *arena, size_t actor)
{
    rp_tell(out, arena, "choose",
            rp_record_join(rp_tell_of_actor(arena, actor, false),
                           record_body(&arena->actors.items[actor].fighter)));
}

static rp_value *record_source(const rp_arena *arena, const rp_bullet *bullet)
{
    const char *shooter = bullet->shooter == RP_NO_ACTOR ? NULL : arena->actors.items[bullet->shooter].name;
    return RP_OBJECT({"bullet", rp_value_of_integer(bullet->id)}, {"player", name_or_null(shooter)});
}

static rp_value *record_bullet(const rp_arena *arena, const rp_bullet *bullet)
{
    rp_vec3 position = rp_bullet_position(bullet, arena->now_s);
    return rp_record_join(
        record_source(arena, bullet),
        RP_OBJECT({"weapon", name_or_null(bullet->weapon.name)},
                  {"position", rp_record_vector(position, RP_X_DECIMALS)},
                  {"direction", rp_record_vector(rp_vec3_unit(bullet->velocity), RP_FINE_DECIMALS)},
                  {"speed", rp_value_rounded(bullet->weapon.speed_m_s, RP_FINE_DECIMALS)}));
}

void rp_tell_bullet(rp_text *out, const rp_arena *arena, const rp_bullet *bullet)
{
    rp_tell(out, arena, "bullet", record_bullet(arena, bullet));
}

void rp_tell_spent(rp_text *out, const rp_arena *arena, const rp_bullet *bullet)
{
    rp_tell(out, arena, "miss", record_source(arena, bullet));
}

void rp_tell_blow(rp_text *out, const rp_arena *arena, size_t index, const rp_blow *blow,
                  const rp_bullet *bullet)
{
    const rp_actor *actor = &arena->actors.items[index];
    rp_value *hit = rp_record_hit(&actor->fighter, blow);
    rp_tell(out, arena, "hit", bullet ? rp_record_join(hit, record_source(arena, bullet)) : hit);
    if (blow->breaks)
        rp_tell(out, arena, "break", rp_record_break(&actor->fighter, blow, arena->units_per_metre));
    /* A player whose body has no vital part is out when nothing is left of it. */
    if (blow->ends || (actor->team != RP_TEAM_NONE && !rp_actor_stands(actor)))
        rp_tell(out, arena, "over", RP_OBJECT({"target", rp_value_of_text(actor->name)}));
}

void rp_tell_winner(rp_text *out, const rp_arena *arena, rp_team winner)
{
    rp_value *players = rp_value_new(RP_VALUE_LIST);
    for (size_t i = 0; i < arena->actors.count; i++)
        if (arena->actors.items[i].team == winner)
            players = rp_record_append(players, rp_value_of_text(arena->actors.items[i].name));
    rp_tell(out, arena, "winner",
            RP_OBJECT({"team", rp_value_of_text(rp_team_names[winner])}, {"players", players}));
}

void rp_tell_state(rp_text *out, const rp_arena *arena, rp_team winner)
{
    rp_value *players = rp_value_new(RP_VALUE_LIST), *bosses = rp_value_new(RP_VALUE_LIST),
             *bullets = rp_value_new(RP_VALUE_LIST);
    for (size_t i = 0; i < arena->actors.count; i++) {
        const rp_actor *actor = &arena->actors.items[i];
        rp_value *record = rp_record_join(rp_tell_of_actor(arena, i, true), record_body(&actor->fighter));
        rp_value **list = actor->team == RP_TEAM_NONE ? &bosses : &players;
        bool is_over = actor->fighter.body && !rp_actor_stands(actor);
        *list =
            rp_record_append(*list, rp_record_join(record, RP_OBJECT({"over", rp_value_of_bool(is_over)})));
    }
    for (size_t i = 0; i < arena->bullets.count; i++)
        bullets = rp_record_append(bullets, record_bullet(arena, &arena->bullets.items[i]));
    rp_tell(out, arena, "state",
            RP_OBJECT({"players", players}, {"bosses", bosses}, {"bullets", bullets},
                      {"winner", name_or_null(rp_team_names[winner])}));
}
