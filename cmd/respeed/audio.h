/* audio.h - rp-respeed's options for a new recording, and for the events that one has displaced. */
#ifndef RP_RESPEED_AUDIO_H
#define RP_RESPEED_AUDIO_H

#include "cli/options.h"
#include "retime/retime.h"

extern const rp_option rp_respeed_audio_options[];

/* Exits on misuse. `path` is the level's. */
void rp_respeed_audio_expect_sense(const char *path);
/* A new arrangement's grid takes what `retiming` gives of the tempo.
 * *is_complete is false if events are left aside that could not be placed. */
bool rp_respeed_audio(rp_level *level, const rp_retiming *retiming, bool *is_complete, rp_error *err);

#endif
