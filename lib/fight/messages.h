/* messages.h - the lines that the referee writes. A failure is remembered in the text. */
#ifndef RP_FIGHT_MESSAGES_H
#define RP_FIGHT_MESSAGES_H

#include "fight/arena.h"

/* `type`, the members, which it takes, and the arena's time. */
void rp_tell(rp_text *out, const rp_arena *arena, const char *type, rp_value *members);
/* An actor's name, and with `is_placed` its position, velocity, heading and pitch. */
rp_value *rp_tell_of_actor(const rp_arena *arena, size_t actor, bool is_placed);
void rp_tell_body(rp_text *out, const rp_arena *arena, size_t actor);
void rp_tell_bullet(rp_text *out, const rp_arena *arena, const rp_bullet *bullet);
void rp_tell_spent(rp_text *out, const rp_arena *arena, const rp_bullet *bullet);
/* A hit, and the break and the end that follow from it. `bullet` may be NULL. */
void rp_tell_blow(rp_text *out, const rp_arena *arena, size_t actor, const rp_blow *blow,
                  const rp_bullet *bullet);
void rp_tell_winner(rp_text *out, const rp_arena *arena, rp_team winner);
/* `winner` may be RP_TEAM_NONE. */
void rp_tell_state(rp_text *out, const rp_arena *arena, rp_team winner);

#endif
