/* game.h - the state of the game in its window, shared by window.c and the screens. */
#ifndef RP_PLAY_GAME_H
#define RP_PLAY_GAME_H

#include "game/attempt.h"
#include "game/calibration.h"
#include "play/menu.h"
#include "play/window.h"
#include "transport/player.h"

typedef enum screen { SCREEN_TITLE, SCREEN_RUN, SCREEN_PAUSE, SCREEN_RESULTS, SCREEN_CALIBRATION } screen;

typedef struct game {
    program plan; /* the menus change its start, rate and latency */
    canvas *canvas;
    rp_song *song;
    rp_player *player;
    rp_kit *kit;
    bool music_failed; /* for want of memory */

    screen screen, screen_before_calibration;
    double entered_wall_s; /* when this screen came up */
    bool touched;          /* whether anyone has used the results' menu */
    bool leaving;
    menu menu;
    rp_calibration calibration;
    int clicks; /* of the calibration, handed to the player so far */

    rp_attempt attempt;
    double updated_wall_s;
    bool attempt_begun;
    rp_summary result;
    bool has_result;
} game;

/* speaker.c: the sounds of a run, and the clicks of a calibration. */

bool speaker_open_attempt(game *g, rp_error *err);
/* Moves the attempt on, and sounds what is about to be heard. */
void speaker_update_attempt(game *g, double time_s);
/* Takes over the player's time, rate and latency. */
bool speaker_start_clicks(game *g, rp_error *err);
/* The time since the first click. Call it every frame. */
double speaker_keep_clicking(game *g);

/* panels.c */

void screens_draw(game *g, rp_picture *picture);

/* screens.c */

/* Shows the first screen. */
bool screens_start(game *g, rp_error *err);
bool screens_press(game *g, const press *p, rp_error *err);
/* time_s is the player's, read before the last press was fetched. */
bool screens_update(game *g, double time_s, rp_error *err);
/* Makes the attempt the result, and records it. */
bool screens_keep_attempt(game *g, rp_error *err);

#endif
