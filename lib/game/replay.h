/* replay.h - a player's inputs, and their JSON form. rp-level(5) describes it. */
#ifndef RP_GAME_REPLAY_H
#define RP_GAME_REPLAY_H

#include "base/text.h"
#include "level/event.h"

#define RP_REPLAY_VERSION 1
#define RP_MAX_REPLAY_INPUTS 5000000
#define RP_MAX_REPLAY_RETRIES 10000

typedef struct rp_move {
    double time_s; /* in the song; kept to a microsecond */
    rp_control control;
} rp_move;

/* Starts zeroed: no inputs, from the course's start. Append with RP_APPEND. */
typedef struct rp_replay {
    bool has_from; /* a run that starts part of the way in */
    double from_s;
    rp_move *items;
    size_t count, capacity;
} rp_replay;

/* On failure *replay is zeroed. A NUL must follow the bytes. */
bool rp_replay_parse(rp_replay *replay, const char *bytes, size_t length, rp_error *err);
/* NULL or "-" is standard input or output. Messages name the file. */
bool rp_replay_load(rp_replay *replay, const char *path, rp_error *err);
bool rp_replay_save(const rp_replay *replay, const char *path, rp_error *err);
/* Check with rp_text_ok. */
void rp_replay_write(rp_text *text, const rp_replay *replay);
void rp_replay_clear(rp_replay *replay);

#endif
