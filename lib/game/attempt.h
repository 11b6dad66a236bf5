/* attempt.h - one run in real time: the music is its clock, and the player or a replay makes its moves.
 * Times are the song's. rp-play and the web page both play through this. */
#ifndef RP_GAME_ATTEMPT_H
#define RP_GAME_ATTEMPT_H

#include "scene/scene.h"

/* What the program does with sound. */
typedef struct rp_speaker {
    void *context;
    /* Starts the music from there, and drops the sounds that were to come. */
    void (*play_from)(void *context, double time_s);
    /* A piece's own sound, or the one that follows it, at its time in the music or else at once. */
    void (*sound_piece)(void *context, size_t piece, bool is_tail);
    /* Any sound that the news makes besides those. */
    void (*sound_news)(void *context, const rp_news *news);
} rp_speaker;

typedef struct rp_attempt {
    const rp_course *course; /* borrowed */
    rp_speaker speaker;
    /* The caller may set these before a start, and the rate before it plays. */
    const rp_replay *script; /* NULL when a person plays */
    bool script_is_perfect;
    double rate;

    rp_run run;
    rp_scene scene;
    rp_replay moves;    /* as recorded */
    bool out_of_memory; /* so the recording lacks some */
    double shown_s;     /* the moment to draw */

    size_t next_scripted;
    bool *sounded;     /* for each piece */
    double count_in_s; /* how much is left of the music that leads in, at a start or after a pause */
    bool stands_still; /* through the count-in */
    double settled_s;  /* no press can be earlier */
    bool action_is_down, slide_is_down;
} rp_attempt;

/* It must then stay in place. Close it afterwards, even if memory ran out. */
bool rp_attempt_open(rp_attempt *a, const rp_course *course, const rp_show *show, rp_speaker speaker);
/* Harmless on a zeroed attempt. */
void rp_attempt_close(rp_attempt *a);

/* Where a run starts that is to have in play all from `practice_s` on; -INFINITY is the whole level. */
double rp_practice_start_s(const rp_course *course, double practice_s);
/* A new run, paused, from where the script starts or else for that practice. */
void rp_attempt_start(rp_attempt *a, double practice_s);
/* Starts the music, with a count-in. To pause, stop the music and stop updating. */
void rp_attempt_play(rp_attempt *a);

/* A press that happened at that time, even if the run has since gone past it. While paused give NAN, so that
 * a hold can be taken up again. */
void rp_attempt_press(rp_attempt *a, rp_control control, double time_s);
/* Moves on to the time that is being heard. Sounds up to `sound_until_s` cannot wait for the next call. */
void rp_attempt_update(rp_attempt *a, double time_s, double sound_until_s);
bool rp_attempt_is_over(const rp_attempt *a);
void rp_attempt_draw(rp_attempt *a, rp_picture *picture, bool with_status);

#endif
