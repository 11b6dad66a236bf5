/* window.h - the game in its window, from the title to the results. */
#ifndef RP_PLAY_WINDOW_H
#define RP_PLAY_WINDOW_H

#include "cli/sound_options.h"
#include "play/summary.h"

/* What is to be played, and how. */
typedef struct program {
    const char *title;
    const rp_course *course;
    struct battle *battle;
    const rp_replay *script; /* NULL when a person plays */
    bool script_is_perfect;
    double practice_s; /* the first moment to be played; -INFINITY for the whole level */
    double rate;
    double latency_ms; /* NAN for the one that was saved */
    const char *record_path;
    rp_sound_options listening;
    bool skip_title, fullscreen;
    bool calibrate, calibrate_only;
} program;

/* Where its runs start. */
double program_start_s(const program *plan);

/* Returns when the player leaves. *result is the last run that came to an end, or else the one that was left;
 * *played is false if none was begun. That run is the one recorded. */
bool window_play(const program *plan, summary *result, bool *played, rp_error *err);

#endif
