/* beat.h - find the tempo map, bars, onsets and sections of a recording. rp-beats(1) gives the method. */
#ifndef RP_BEAT_BEAT_H
#define RP_BEAT_BEAT_H

#include "base/input.h"
#include "beat/doubt.h"
#include "beat/features.h"
#include "level/level.h"

/* From the first sound to the last; empty in silence. */
typedef struct rp_sound_span {
    double from_s, to_s;
} rp_sound_span;

/* What an analysis finds beyond what a level keeps. */
typedef struct rp_beat_findings {
    rp_sound_span sound;
    rp_doubt doubt;
} rp_beat_findings;

/* Describes the level's music anew, from `audio`, which is made seekable. Sets `tempo`, `analysis` and all of
 * `audio` but its path; events keep their times, and their beats are renumbered. It does not ask whether this
 * is the recording that the level was made for. `findings` may be NULL. Fails if there is no pulse, unless
 * config->bpm is given or the level's own grid is corrected. Messages name the input. After a failure the
 * level is fit only to be cleared. */
bool rp_beat_analyse(rp_level *level, rp_input *audio, const rp_beat_config *config,
                     rp_beat_findings *findings, rp_error *err);

/* A new level, with no events, for the recording at `path`. Its folder is the current one. On failure *level
 * is empty. */
bool rp_beat_new_level(rp_level *level, const char *path, const rp_beat_config *config, rp_error *err);

/* Ends the extractor's stream, and fills an empty analysis with the onsets. `with_tempo` adds the beat
 * tracker's tempo, which stays empty if there is no pulse. */
bool rp_beat_hear_stream(rp_analysis *analysis, rp_extractor *extractor, double duration_s, bool with_tempo,
                         rp_error *err);

/* rp_beat_analyse into `heard`, whose analysis then replaces *analysis. With no `config`, `heard` gets no
 * tempo; the analysis has one all the same. */
bool rp_beat_hear(rp_level *heard, rp_analysis *analysis, rp_input *sound, const rp_beat_config *config,
                  rp_error *err);
/* If the file with the level's hash is still there, replaces an analysis that has no fingerprint, or a
 * fingerprint that has no harmony. */
bool rp_beat_renew_analysis(rp_analysis *analysis, const rp_level *level, rp_error *err);

#endif
