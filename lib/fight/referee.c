#include "fight/referee.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "fight/fight.h"
#include "fight/messages.h"
#include "fight/record.h"
#include "fight/request.h"

#include <string.h>

struct rp_referee {
    rp_fight fight; /* for its bodies and bosses */
    rp_arena arena; /* the bosses come first, and never leave */
    rp_team winner;
    bool has_begun; /* a player has fired or been hit, so bodies are chosen for good */
    long long lines;
    rp_text *out;
};

static bool restart(rp_referee *referee, rp_error *err)
{
    rp_arena *arena = &referee->arena;
    rp_arena_clear(arena);
    arena->units_per_metre = referee->fight.body_cache.level->units_per_metre;
    referee->winner = RP_TEAM_NONE;
    referee->has_begun = false;
    for (size_t i = 0; i < referee->fight.bosses.count; i++) {
        const rp_fighter *boss = &referee->fight.bosses.items[i].fighter;
        if (!rp_arena_add(arena, boss->name, RP_TEAM_NONE, err) ||
            !rp_fighter_equip(&arena->actors.items[i].fighter, boss->body, err))
            return false;
    }
    return true;
}

rp_referee *rp_referee_new(const rp_level *level, rp_error *err)
{
    rp_referee *referee = rp_alloc(1, sizeof *referee, err);
    if (referee && rp_fight_plan(&referee->fight, level, err) &&
        rp_body_cache_load_all(&referee->fight.body_cache, err) &&
        (referee->fight.body_cache.count > 0 || rp_fail(err, "the level has no \"bodies\" to referee")) &&
        restart(referee, err))
        return referee;
    rp_referee_free(referee);
    return NULL;
}

void rp_referee_free(rp_referee *referee)
{
    if (!referee)
        return;
    rp_arena_clear(&referee->arena);
    rp_fight_clear(&referee->fight);
    free(referee);
}

static size_t count_players(const rp_arena *arena, rp_team team, bool only_standing)
{
    size_t count = 0;
    for (size_t i = 0; i < arena->actors.count; i++)
        count += arena->actors.items[i].team == team &&
                 (!only_standing || rp_actor_stands(&arena->actors.items[i]));
    return count;
}

/* After a team has lost a player that stood. */
static void judge(rp_referee *referee, rp_team loser)
{
    rp_arena *arena = &referee->arena;
    rp_team other = loser == RP_TEAM_RED ? RP_TEAM_BLUE : RP_TEAM_RED;
    if (loser == RP_TEAM_NONE || !referee->has_begun || referee->winner != RP_TEAM_NONE ||
        count_players(arena, loser, true) > 0 || count_players(arena, other, true) == 0)
        return;
    referee->winner = other;
    arena->bullets.count = 0;
    rp_tell_winner(referee->out, arena, other);
}

static void land_hit(rp_referee *referee, size_t index, rp_spot spot, const rp_weapon *weapon,
                     const rp_bullet *bullet)
{
    const rp_actor *actor = &referee->arena.actors.items[index];
    rp_blow blow = rp_arena_hit(&referee->arena, index, spot, weapon);
    rp_tell_blow(referee->out, &referee->arena, index, &blow, bullet);
    referee->has_begun |= actor->team != RP_TEAM_NONE;
    if (!rp_actor_stands(actor))
        judge(referee, actor->team);
}

static void fly_bullets(rp_referee *referee, double until_s)
{
    rp_bullet bullet;
    while (rp_arena_next_ending(&referee->arena, until_s, &bullet)) {
        if (bullet.victim == RP_NO_ACTOR)
            rp_tell_spent(referee->out, &referee->arena, &bullet);
        else
            land_hit(referee, bullet.victim, bullet.spot, &bullet.weapon, &bullet);
    }
}

static bool take_hit(rp_referee *referee, size_t index, const rp_hit_form *hit, rp_error *err)
{
    const rp_arena *arena = &referee->arena;
    rp_fighter fighter = rp_arena_fighter(arena, index);
    rp_sight sight;
    rp_spot spot;
    if (!rp_sight_of(&sight, fighter.body, hit, fighter.pose, NULL, err))
        return false;
    rp_aiming outcome = rp_fighter_aim(&fighter, sight, arena->units_per_metre, &spot);
    if (outcome == RP_AIM_HITS)
        land_hit(referee, index, spot, &hit->weapon, NULL);
    else if (outcome == RP_AIM_MISSES)
        rp_tell(referee->out, arena, "miss", RP_OBJECT({"target", rp_value_of_text(fighter.name)}));
    else
        return rp_fail(err, "%s cannot be hit there: %s", fighter.name, rp_aiming_reason(outcome));
    return true;
}

static void place(rp_referee *referee, size_t index, const rp_request *request)
{
    rp_actor *actor = rp_arena_begin_change(&referee->arena, index);
    actor->is_present = true;
    if (!isnan(request->position[0])) {
        actor->fighter.pose.position = rp_vec3_of(request->position);
        actor->fighter.velocity = (rp_vec3){0, 0, 0};
    }
    if (!isnan(request->velocity[0]))
        actor->fighter.velocity = rp_vec3_of(request->velocity);
    if (!isnan(request->heading_degrees))
        actor->heading_degrees = request->heading_degrees;
    if (!isnan(request->pitch_degrees))
        actor->pitch_degrees = request->pitch_degrees;
    rp_arena_end_change(&referee->arena, index);
    rp_tell(referee->out, &referee->arena, rp_verb_names[request->verb],
            rp_tell_of_actor(&referee->arena, index, true));
}

static bool choose(rp_referee *referee, size_t index, const char *name, rp_error *err)
{
    rp_actor *actor = &referee->arena.actors.items[index];
    if (actor->fighter.body && referee->has_begun)
        return rp_fail(err, "the match has begun, so %s keeps its body", actor->name);
    const rp_body *body = rp_body_cache_body(&referee->fight.body_cache, name, NULL, err);
    if (!body || !rp_fighter_equip(&rp_arena_begin_change(&referee->arena, index)->fighter, body, err))
        return false;
    rp_arena_end_change(&referee->arena, index);
    rp_tell_body(referee->out, &referee->arena, index);
    return true;
}

static bool join(rp_referee *referee, const rp_request *request, rp_error *err)
{
    rp_arena *arena = &referee->arena;
    size_t red = count_players(arena, RP_TEAM_RED, false), blue = count_players(arena, RP_TEAM_BLUE, false);
    if (red + blue == RP_MAX_PLAYERS)
        return rp_fail(err, "the match has %d players, which is the limit", RP_MAX_PLAYERS);
    rp_team team = request->team != RP_TEAM_NONE ? request->team : blue < red ? RP_TEAM_BLUE : RP_TEAM_RED;
    if (!rp_arena_add(arena, request->actor, team, err))
        return false;
    place(referee, arena->actors.count - 1, request);
    return !request->body || choose(referee, arena->actors.count - 1, request->body, err);
}

/* From the named part or socket, or else from the middle of the body. */
static bool find_muzzle(const rp_fighter *fighter, const char *name, rp_vec3 *muzzle, rp_error *err)
{
    *muzzle = rp_box_centre(fighter->body->bounds);
    size_t part;
    const rp_socket *socket;
    if (!name)
        return true;
    if (!rp_body_find(fighter->body, name, RP_IN_KEY(NULL, "part"), &part, &socket, err))
        return false;
    *muzzle = socket ? socket->at : rp_box_centre(fighter->body->parts.items[part].bounds);
    return rp_fighter_has(fighter, part) || rp_fail(err, "%s has lost its %s", fighter->name, name);
}

static bool fire(rp_referee *referee, size_t index, const rp_request *request, rp_error *err)
{
    rp_arena *arena = &referee->arena;
    rp_fighter fighter = rp_arena_fighter(arena, index);
    double pitch_rad = arena->actors.items[index].pitch_degrees * M_PI / 180;
    rp_vec3 direction =
        isnan(request->direction[0])
            ? rp_quat_rotate(fighter.pose.rotation, (rp_vec3){cos(pitch_rad), 0, sin(pitch_rad)})
            : rp_vec3_unit(rp_vec3_of(request->direction));
    rp_vec3 muzzle;
    if (!find_muzzle(&fighter, request->hit.part, &muzzle, err) ||
        !rp_arena_fire(arena, index, &request->hit.weapon, rp_transform_apply(fighter.pose, muzzle),
                       direction, err))
        return false;
    referee->has_begun = true;
    rp_tell_bullet(referee->out, arena, &arena->bullets.items[arena->bullets.count - 1]);
    return true;
}

static void leave(rp_referee *referee, size_t index)
{
    rp_team team = referee->arena.actors.items[index].team;
    bool stood = rp_actor_stands(&referee->arena.actors.items[index]);
    rp_tell(referee->out, &referee->arena, "leave", rp_tell_of_actor(&referee->arena, index, false));
    rp_arena_remove(&referee->arena, index);
    if (stood)
        judge(referee, team);
}

/* What is wrong whatever the time, and so is found before the clock moves. */
static bool find_actor(const rp_referee *referee, const rp_request *request, size_t *index, rp_error *err)
{
    if (!request->actor)
        return true;
    *index = rp_arena_find(&referee->arena, request->actor);
    bool wants_player = strcmp(request->actor_key, "player") == 0;
    if (request->verb == RP_VERB_JOIN)
        return *index == RP_NO_ACTOR || rp_fail(err, "the name \"%s\" is taken", request->actor);
    if (*index == RP_NO_ACTOR || (wants_player && *index < referee->fight.bosses.count))
        return rp_fail(err, "%s is \"%.200s\", expected %sa player that has joined", request->actor_key,
                       request->actor, wants_player ? "" : "the id of a boss that has a body, or ");
    return (request->verb != RP_VERB_HIT && request->verb != RP_VERB_FIRE) ||
           referee->arena.actors.items[*index].fighter.body ||
           rp_fail(err, "%s has no body yet: choose one", request->actor);
}

static bool may_act(const rp_referee *referee, const rp_request *request, size_t index, rp_error *err)
{
    if (!request->actor || request->verb == RP_VERB_LEAVE)
        return true;
    if (referee->winner != RP_TEAM_NONE)
        return rp_fail(err, "the match is over, and %s has won: send a reset for another",
                       rp_team_names[referee->winner]);
    if (request->verb == RP_VERB_JOIN || request->verb == RP_VERB_HIT)
        return true;
    const rp_actor *actor = &referee->arena.actors.items[index];
    return !actor->fighter.body || rp_actor_stands(actor) ||
           rp_fail(err, "%s is out of the match", actor->name);
}

static bool act(rp_referee *referee, const rp_request *request, size_t index, rp_error *err)
{
    switch (request->verb) {
    case RP_VERB_HIT:
        return take_hit(referee, index, &request->hit, err);
    case RP_VERB_JOIN:
        return join(referee, request, err);
    case RP_VERB_CHOOSE:
        return choose(referee, index, request->body, err);
    case RP_VERB_MOVE:
    case RP_VERB_TURN:
        place(referee, index, request);
        return true;
    case RP_VERB_FIRE:
        return fire(referee, index, request, err);
    case RP_VERB_LEAVE:
        leave(referee, index);
        return true;
    case RP_VERB_STATE:
        rp_tell_state(referee->out, &referee->arena, referee->winner);
        return true;
    case RP_VERB_RESET:
        if (!restart(referee, err))
            return false;
        break;
    case RP_VERB_TICK:
        break;
    }
    rp_tell(referee->out, &referee->arena, rp_verb_names[request->verb], rp_value_new(RP_VALUE_OBJECT));
    return true;
}

/* Clients' clocks differ, so a time that has passed means now. */
static bool obey(rp_referee *referee, const rp_value *line, rp_error *err)
{
    rp_request request;
    size_t index = RP_NO_ACTOR;
    if (!rp_request_read(&request, line, referee->fight.body_cache.level, err) ||
        !find_actor(referee, &request, &index, err))
        return false;
    double time_s = fmax(referee->arena.now_s, request.time_s);
    fly_bullets(referee, time_s);
    referee->arena.now_s = time_s;
    return may_act(referee, &request, index, err) && act(referee, &request, index, err);
}

/* It names the player, so that a client among many can tell that the line was its own. */
static void tell_error(const rp_referee *referee, const rp_value *line, const rp_error *fault)
{
    rp_value *members = RP_OBJECT({"line", rp_value_of_integer(referee->lines)},
                                  {"message", rp_value_of_text(fault->message)});
    const char *player = rp_value_text(rp_object_get(line, "player"));
    if (player && strlen(player) <= RP_MAX_NAME_BYTES)
        members = rp_record_join(members, RP_OBJECT({"player", rp_value_of_text(player)}));
    rp_tell(referee->out, &referee->arena, "error", members);
}

/* A blank line leaves *line NULL. Programs write these, so there is no encoding to guess. */
static bool parse_line(rp_value **line, const char *bytes, size_t length, rp_error *err)
{
    rp_text text = {0};
    rp_text_add_bytes(&text, bytes, length);
    bool ok = rp_text_ok(&text, err) && rp_text_decode(&text, &(rp_encoding){.name = "UTF-8"}, err) &&
              (strspn(text.bytes, " \t\r\n") == text.length ||
               (*line = rp_json_parse(text.bytes, text.length, err)));
    rp_text_clear(&text);
    return ok;
}

bool rp_referee_answer(rp_referee *referee, const char *bytes, size_t length, rp_text *out, rp_error *err)
{
    referee->out = out;
    referee->lines++;
    rp_error fault = {0};
    rp_value *line = NULL;
    if (length > RP_MAX_LINE_BYTES)
        rp_error_set(&fault, "the line is over %d bytes, which is the limit", RP_MAX_LINE_BYTES);
    else if (!parse_line(&line, bytes, length, &fault))
        rp_error_prefix(&fault, "expected one JSON object a line");
    else if (!line)
        return true;
    if (!line || !obey(referee, line, &fault))
        tell_error(referee, line, &fault);
    rp_value_free(line);
    return fault.out_of_memory ? rp_fail_memory(err) : rp_text_ok(out, err);
}

bool rp_referee_finish(rp_referee *referee, rp_text *out, rp_error *err)
{
    referee->out = out;
    fly_bullets(referee, INFINITY);
    return rp_text_ok(out, err);
}
