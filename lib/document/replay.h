/* replay.h - a replay's JSON form. rp-level(5) describes it. */
#ifndef RP_DOCUMENT_REPLAY_H
#define RP_DOCUMENT_REPLAY_H

#include "base/text.h"
#include "runtime/run.h"

#define RP_REPLAY_VERSION 1
#define RP_MAX_REPLAY_INPUTS 5000000
#define RP_MAX_REPLAY_RETRIES 10000

/* On failure *replay is zeroed. A NUL must follow the bytes. */
bool rp_replay_parse(rp_replay *replay, const char *bytes, size_t length, rp_error *err);
/* NULL or "-" is standard input or output. Messages name the file. */
bool rp_replay_load(rp_replay *replay, const char *path, rp_error *err);
bool rp_replay_save(const rp_replay *replay, const char *path, rp_error *err);
/* Check with rp_text_ok. */
void rp_replay_write(rp_text *text, const rp_replay *replay);
void rp_replay_clear(rp_replay *replay);

#endif
