/* guard.h - keep a level from being used with, or described anew from, a recording that has changed. */
#ifndef RP_SYNC_GUARD_H
#define RP_SYNC_GUARD_H

#include "level/level.h"

/* Fails, saying what happened and how to repair it, unless `sound` keeps the time of the recording that the
 * level was made for. The same hash, or a level with no hash or fingerprint, passes without decoding.
 * `level_path` is for the message, and may be NULL. */
bool rp_sync_expect_unchanged(const rp_level *level, const char *level_path, rp_input *sound, rp_error *err);

#endif
