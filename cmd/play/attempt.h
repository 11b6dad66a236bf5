/* attempt.h - one run in real time: the music is its clock, and the player or a replay makes its moves. */
#ifndef RP_PLAY_ATTEMPT_H
#define RP_PLAY_ATTEMPT_H

#include "play/controls.h"
#include "play/effects.h"
#include "play/hit_sounds.h"

/* What an attempt borrows. */
typedef struct stage {
    const rp_course *course;
    rp_player *player;
    const rp_kit *kit;
    const rp_replay *script; /* NULL when a person plays */
    bool script_is_perfect;
    double rate;
    struct battle *battle;
} stage;

typedef struct attempt {
    stage on;
    rp_run run;
    rp_replay moves; /* as recorded */
    size_t next_scripted;
    hit_sounds sounds;
    effects fx;
    size_t first_visible; /* for pieces_draw */

    double shown_s; /* the moment to draw */
    /* The music starts a little before the run, and again before it goes on after a pause. */
    double count_in_s; /* how much of that is left, in the song */
    bool stands_still; /* through the count-in */
    bool action_is_down;
    double updated_wall_s, fell_wall_s;
} attempt;

/* Starts where the script does, or else at from_s, paused. Clear *a afterwards, even on failure. */
bool attempt_start(attempt *a, stage on, double from_s, rp_error *err);
/* Harmless on a zeroed attempt. */
void attempt_clear(attempt *a);
/* Starts the music, with a count-in. */
bool attempt_play(attempt *a, rp_error *err);

/* Also while paused, so that a hold can be taken up again. */
bool attempt_press(attempt *a, const press *p, rp_error *err);
/* Moves on to a time of the player's by which every press has been seen. */
bool attempt_update(attempt *a, double time_s, rp_error *err);
bool attempt_is_over(const attempt *a);
/* The runner at shown_s: also in the count-in, and falling. */
rp_pose attempt_pose(const attempt *a);

#endif
