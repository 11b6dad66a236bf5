/* song.h - keep a level from being used with a song that has changed under it. */
#ifndef RP_CHECK_SONG_H
#define RP_CHECK_SONG_H

#include "level/level.h"

/* Fails, and gives the repair, unless `sound` keeps the time of the level's song or is a Git LFS pointer to
 * it. `level_path` is for the message. */
bool rp_expect_song(const rp_level *level, const char *level_path, rp_input *sound, rp_error *err);
/* The same for the file `song_path`, or if that is NULL for the one that the level names. A song that is not
 * there passes. */
bool rp_expect_song_at(const rp_level *level, const char *level_path, const char *song_path, rp_error *err);

#endif
