/* audio_events.h - move a level's grid, events and speed changes onto another recording.
 * After a failure the level is fit only to be cleared. */
#ifndef RP_RETIME_AUDIO_EVENTS_H
#define RP_RETIME_AUDIO_EVENTS_H

#include "level/level.h"
#include "sync/alignment.h"

/* Everything keeps its place in the music, but for what is anchored to x. Events whose music is gone, or that
 * clash across a joint, are set aside, but for a boss that is still struck. So are those in the alignment's
 * doubts, which *unplaced_count counts. */
bool rp_retime_follow_music(rp_level *level, const rp_alignment *alignment, size_t *unplaced_count,
                            rp_error *err);
/* Takes *tempo, on which everything keeps its beat. Events beyond `duration_s` are set aside. */
bool rp_retime_keep_beats(rp_level *level, rp_tempo_map *tempo, double duration_s, rp_error *err);

#endif
