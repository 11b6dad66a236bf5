/* request.h - one line to the referee, read and checked for form. Strings are borrowed from its JSON. */
#ifndef RP_FIGHT_REQUEST_H
#define RP_FIGHT_REQUEST_H

#include "fight/arena.h"

#define RP_MAX_NAME_BYTES 200 /* of a player */
#define RP_MAX_MATCH_S 1e10   /* room for a Unix time */

typedef enum rp_verb {
    RP_VERB_HIT,
    RP_VERB_JOIN,
    RP_VERB_CHOOSE,
    RP_VERB_MOVE,
    RP_VERB_TURN,
    RP_VERB_FIRE,
    RP_VERB_LEAVE,
    RP_VERB_TICK,
    RP_VERB_STATE,
    RP_VERB_RESET
} rp_verb;

/* NULL-terminated, in the order of the enums. */
extern const char *const rp_verb_names[];
extern const char *const rp_team_names[];

/* What the line does not give is NAN or NULL; for a vector, in its first number. */
typedef struct rp_request {
    rp_verb verb;
    double time_s;
    const char *actor;     /* who acts, or is hit */
    const char *actor_key; /* the member that names it */
    rp_team team;          /* RP_TEAM_NONE if not given */
    const char *body;
    double position[3], velocity[3], direction[3];
    double heading_degrees, pitch_degrees;
    rp_hit_form hit; /* of a hit; to fire, its weapon and the part that fires */
} rp_request;

bool rp_request_read(rp_request *request, const rp_value *line, const rp_level *level, rp_error *err);

#endif
