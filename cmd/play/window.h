/* window.h - the game in its window, from the title to the results. */
#ifndef RP_PLAY_WINDOW_H
#define RP_PLAY_WINDOW_H

#include "cli/sound_options.h"
#include "game/summary.h"
#include "scene/show.h"

/* What is to be played, and how. */
typedef struct program {
    const rp_course *course;
    const rp_show *show;
    const rp_replay *script; /* NULL when a person plays */
    bool script_is_perfect;
    double practice_s; /* the first moment to be played; -INFINITY for the whole level */
    double rate;
    double latency_ms; /* NAN for the one that was saved */
    const char *record_path;
    rp_sound_options listening;
    bool skip_title, fullscreen, is_calm;
    bool calibrate, calibrate_only;
} program;

/* Returns when the player leaves. *result is the last run that came to an end, or else the one that was left;
 * *played is false if none was begun. That run is the one recorded. */
bool window_play(const program *plan, rp_summary *result, bool *played, rp_error *err);

#endif
