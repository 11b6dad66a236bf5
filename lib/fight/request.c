#include "fight/request.h"

#include "base/names.h"

#include <string.h>

const char *const rp_verb_names[] = {"hit",   "join", "choose", "move",  "turn", "fire",
                                     "leave", "tick", "state",  "reset", NULL};
const char *const rp_team_names[] = {"red", "blue", NULL};

static const char *const KEYS[] = {"type", "time",     "player",    "target",  "team",
                                   "body", "position", "velocity",  "heading", "pitch",
                                   "part", "weapon",   "direction", NULL};

/* A client may add members of its own, but a slip in one of these would silently give the default. */
static bool check_spelling(const rp_value *line, rp_error *err)
{
    static const char *const keys[] = {"weapon",   "damage",   "direction",
                                       "position", "velocity", "contact_time"};
    RP_EACH_MEMBER (member, line)
        for (size_t i = 0; i < RP_COUNT(keys); i++)
            if (!rp_field(line, keys[i]) && strcmp(member->key, keys[i]) != 0 &&
                rp_names_alike(member->key, keys[i]))
                return rp_fail(err, "there is a member \"%s\", expected \"%s\"", member->key, keys[i]);
    return true;
}

static bool read_actor(rp_request *request, const rp_value *line, rp_error *err)
{
    bool may_be_boss = request->verb == RP_VERB_MOVE || request->verb == RP_VERB_TURN;
    const char *key =
        may_be_boss && !rp_field(line, "player") && rp_field(line, "target") ? "target" : "player";
    request->actor_key = key;
    return rp_field_require(line, NULL, key, "a name", err) &&
           rp_field_string(line, NULL, key, &request->actor, err) &&
           ((request->actor[0] && strlen(request->actor) <= RP_MAX_NAME_BYTES) ||
            rp_fail_field(err, RP_IN_KEY(NULL, key), rp_field(line, key), "a name of 1 to %d bytes",
                          RP_MAX_NAME_BYTES));
}

static bool read_placing(rp_request *request, const rp_value *line, rp_error *err)
{
    return rp_field_numbers(line, NULL, "position", -RP_MAX_X, RP_MAX_X, request->position, 3, err) &&
           rp_field_numbers(line, NULL, "velocity", -RP_MAX_BODY_UNITS, RP_MAX_BODY_UNITS, request->velocity,
                            3, err) &&
           rp_field_number(line, NULL, "heading", -1e6, 1e6, &request->heading_degrees, err) &&
           rp_field_number(line, NULL, "pitch", -90, 90, &request->pitch_degrees, err);
}

static bool require_either(const rp_value *line, const char *key, const char *other, const char *expected,
                           rp_error *err)
{
    return rp_field(line, other) || rp_field_require(line, NULL, key, expected, err);
}

static bool read_body(rp_request *request, const rp_value *line, const rp_level *level, rp_error *err)
{
    return rp_field_string(line, NULL, "body", &request->body, err) &&
           (!request->body || rp_body_require(level, request->body, RP_IN_KEY(NULL, "body"), err));
}

static bool read_team(rp_request *request, const rp_value *line, rp_error *err)
{
    int team = RP_TEAM_NONE;
    bool ok = rp_field_choice(line, NULL, "team", rp_team_names, &team, err);
    request->team = (rp_team)team;
    return ok;
}

/* A player fires the level's weapons as they are: figures of its own would let it cheat by accident. */
static bool read_shot(rp_request *request, const rp_value *line, const rp_level *level, rp_error *err)
{
    static const char *const fixed[] = {"mass", "speed", "damage", "position"};
    for (size_t i = 0; i < RP_COUNT(fixed); i++)
        if (rp_field(line, fixed[i]))
            return rp_fail_field(err, RP_IN_KEY(NULL, fixed[i]), rp_field(line, fixed[i]),
                                 "none: a player fires a weapon as it is, from where it stands");
    const char *weapon = NULL;
    return rp_field_string(line, NULL, "weapon", &weapon, err) &&
           rp_weapon_load(&request->hit.weapon, level, weapon, RP_IN_KEY(NULL, "weapon"), err) &&
           rp_field_string(line, NULL, "part", &request->hit.part, err) &&
           rp_field_direction(line, NULL, request->direction, err);
}

static bool read_hit(rp_request *request, const rp_value *line, const rp_level *level, rp_error *err)
{
    const rp_hit_form *hit = &request->hit;
    if (!rp_hit_read(&request->hit, line, NULL, level, err))
        return false;
    request->actor = hit->target;
    request->actor_key = "target";
    return hit->has_point || hit->has_ray ||
           rp_field_require(line, NULL, "part", "its name, or else a \"point\" or a \"ray\"", err);
}

static bool read_details(rp_request *request, const rp_value *line, const rp_level *level, rp_error *err)
{
    switch (request->verb) {
    case RP_VERB_HIT:
        return read_hit(request, line, level, err);
    case RP_VERB_JOIN:
        return read_actor(request, line, err) && read_team(request, line, err) &&
               read_body(request, line, level, err) && read_placing(request, line, err);
    case RP_VERB_CHOOSE:
        return read_actor(request, line, err) && rp_field_require(line, NULL, "body", "its name", err) &&
               read_body(request, line, level, err);
    case RP_VERB_MOVE:
        return read_actor(request, line, err) && read_placing(request, line, err) &&
               require_either(line, "position", "velocity", "3 numbers, or else a \"velocity\"", err);
    case RP_VERB_TURN:
        return read_actor(request, line, err) && read_placing(request, line, err) &&
               require_either(line, "heading", "pitch", "degrees, or else a \"pitch\"", err);
    case RP_VERB_FIRE:
        return read_actor(request, line, err) && read_shot(request, line, level, err);
    case RP_VERB_LEAVE:
        return read_actor(request, line, err);
    case RP_VERB_TICK:
        return rp_field_require(line, NULL, "time", "seconds", err);
    case RP_VERB_STATE:
    case RP_VERB_RESET:
        break;
    }
    return true;
}

bool rp_request_read(rp_request *request, const rp_value *line, const rp_level *level, rp_error *err)
{
    *request = (rp_request){.time_s = NAN,
                            .team = RP_TEAM_NONE,
                            .position = {NAN},
                            .velocity = {NAN},
                            .direction = {NAN},
                            .heading_degrees = NAN,
                            .pitch_degrees = NAN};
    if (!rp_value_is(line, RP_VALUE_OBJECT))
        return rp_fail(err, "the line is %s, expected one object",
                       rp_value_is(line, RP_VALUE_LIST) ? "a list" : "a bare value");
    int verb = 0;
    if (!rp_field_check_case(line, NULL, KEYS, err) || !check_spelling(line, err) ||
        !rp_field_require(line, NULL, "type", "hit, join, move, fire or another kind of line", err) ||
        !rp_field_choice(line, NULL, "type", rp_verb_names, &verb, err))
        return false;
    request->verb = (rp_verb)verb;
    return rp_field_number(line, NULL, "time", 0, RP_MAX_MATCH_S, &request->time_s, err) &&
           read_details(request, line, level, err);
}
