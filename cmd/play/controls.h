/* controls.h - what the keyboard, the mouse and gamepads mean, and when they were pressed. */
#ifndef RP_PLAY_CONTROLS_H
#define RP_PLAY_CONTROLS_H

#include "scene/scene.h"

/* A key may have one meaning in a run and another in a menu, so a press has one of each. */
typedef enum move {
    MOVE_NONE,
    MOVE_RED, /* in the order of rp_color */
    MOVE_BLUE,
    MOVE_GREEN,
    MOVE_BLACK,
    MOVE_NEXT_COLOR,
    MOVE_PREVIOUS_COLOR,
    MOVE_JUMP,
    MOVE_ACT,
    MOVE_STOP_ACTING,
    MOVE_SLIDE,
    MOVE_STAND,
    MOVE_PAUSE
} move;

typedef enum choice {
    CHOICE_NONE,
    CHOICE_UP,
    CHOICE_DOWN,
    CHOICE_LEFT,
    CHOICE_RIGHT,
    CHOICE_ACCEPT,
    CHOICE_BACK,
    CHOICE_POINT, /* the mouse has moved */
    CHOICE_CLICK,
    /* On every screen. */
    CHOICE_RESTART,
    CHOICE_LEAVE,
    CHOICE_FULLSCREEN
} choice;

typedef struct press {
    move move;
    choice choice;
    rp_device device;
    double age_s; /* how long ago it happened */
    int x, y;     /* of the mouse, in the window */
} press;

/* Starts zeroed. */
typedef struct controls {
    int acting, sliding;    /* buttons that are down */
    bool pulled[6];         /* a gamepad's axes */
    double server_offset_s; /* from the display server's clock to the wall clock */
    double happened_s;      /* the wall time of the event that comes next, or 0 */
} controls;

/* Call it once the window is open. */
void controls_start(void);
/* Waits for a press until a time on rp_wall_s. Presses that are waiting come out even after that. */
bool controls_next(controls *state, double until_wall_s, press *next);

#endif
