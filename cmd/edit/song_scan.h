/* song_scan.h - what takes a pass over the whole song, done on a thread while the first screen shows. */
#ifndef RP_EDIT_SONG_SCAN_H
#define RP_EDIT_SONG_SCAN_H

#include "level/level.h"

typedef struct rp_song_scan rp_song_scan;

/* Hashes the song, and if asked makes a new level for it. */
rp_song_scan *rp_song_scan_start(const char *path, bool makes_level, rp_error *err);
bool rp_song_scan_is_done(const rp_song_scan *scan);
/* Waits for the results and frees the scan. *level is set only if one was asked for; for a song with no
 * pulse it has no tempo. */
bool rp_song_scan_finish(rp_song_scan *scan, rp_digest *sha256, rp_level *level, rp_error *err);
/* Interrupts it, and frees it once its thread has ended. Harmless on NULL. */
void rp_song_scan_abandon(rp_song_scan *scan);

#endif
