/* sound_options.h - the options by which rp-mix and rp-play are told what to sound. */
#ifndef RP_CLI_SOUND_OPTIONS_H
#define RP_CLI_SOUND_OPTIONS_H

#include "cli/options.h"
#include "mix/kit.h"

/* Starts zeroed. */
typedef struct rp_sound_options {
    const char *audio_path;
    rp_words sounds;
    bool metronome;
} rp_sound_options;

// clang-format off
#define RP_OPT_SOUND(to_) \
    RP_OPT_STRING("audio", "FILE", &(to_)->audio_path, "the song, in place of the one that the level names"), \
    RP_OPT_WORDS("sound", "NAME=FILE", &(to_)->sounds, "your own sound for a type or a built-in sound, or none"), \
    RP_OPT_FLAG("metronome", &(to_)->metronome, "click on every beat")
// clang-format on

/* The caller frees *path, which is NULL for a level that has no song. */
bool rp_sound_options_find_song(const rp_sound_options *sound, const rp_level *level, char **path,
                                rp_error *err);
/* Fails if the level's own song has changed. One given by --audio is there to be tried, so it gets a remark.
 */
bool rp_sound_options_check_song(const rp_sound_options *sound, const rp_level *level, const char *level_path,
                                 rp_error *err);
/* The level's sounds and those of the command line. */
rp_kit *rp_sound_options_kit(const rp_sound_options *sound, const rp_level *level, int rate_hz,
                             rp_error *err);

#endif
