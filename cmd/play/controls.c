#include "play/controls.h"

#include "base/memory.h"
#include "transport/player.h"

#include <SDL.h>
#include <SDL_syswm.h>
#include <math.h>

#define MAX_AGE_S 1 /* older than this, the server's clock has jumped */

typedef struct binding {
    int code;
    move move;
    choice choice;
} binding;

/* By place on the keyboard, so that the four colours lie under four fingers in any layout. */
static const binding keys[] = {
    {SDL_SCANCODE_A, MOVE_RED, CHOICE_NONE},
    {SDL_SCANCODE_S, MOVE_BLUE, CHOICE_NONE},
    {SDL_SCANCODE_D, MOVE_GREEN, CHOICE_NONE},
    {SDL_SCANCODE_F, MOVE_BLACK, CHOICE_NONE},
    {SDL_SCANCODE_1, MOVE_RED, CHOICE_NONE},
    {SDL_SCANCODE_2, MOVE_BLUE, CHOICE_NONE},
    {SDL_SCANCODE_3, MOVE_GREEN, CHOICE_NONE},
    {SDL_SCANCODE_4, MOVE_BLACK, CHOICE_NONE},
    {SDL_SCANCODE_J, MOVE_ACT, CHOICE_NONE},
    {SDL_SCANCODE_K, MOVE_ACT, CHOICE_NONE},
    {SDL_SCANCODE_SPACE, MOVE_JUMP, CHOICE_ACCEPT},
    {SDL_SCANCODE_UP, MOVE_JUMP, CHOICE_UP},
    {SDL_SCANCODE_L, MOVE_SLIDE, CHOICE_NONE},
    {SDL_SCANCODE_DOWN, MOVE_SLIDE, CHOICE_DOWN},
    {SDL_SCANCODE_LEFT, MOVE_NONE, CHOICE_LEFT},
    {SDL_SCANCODE_RIGHT, MOVE_NONE, CHOICE_RIGHT},
    {SDL_SCANCODE_RETURN, MOVE_NONE, CHOICE_ACCEPT},
    {SDL_SCANCODE_KP_ENTER, MOVE_NONE, CHOICE_ACCEPT},
    {SDL_SCANCODE_ESCAPE, MOVE_PAUSE, CHOICE_BACK},
    {SDL_SCANCODE_P, MOVE_PAUSE, CHOICE_BACK},
    {SDL_SCANCODE_BACKSPACE, MOVE_NONE, CHOICE_RESTART},
    {SDL_SCANCODE_F11, MOVE_NONE, CHOICE_FULLSCREEN},
    {-1, MOVE_NONE, CHOICE_NONE},
};

static const binding mouse_buttons[] = {
    {SDL_BUTTON_LEFT, MOVE_JUMP, CHOICE_CLICK},   {SDL_BUTTON_RIGHT, MOVE_ACT, CHOICE_NONE},
    {SDL_BUTTON_X1, MOVE_SLIDE, CHOICE_NONE},     {SDL_BUTTON_X2, MOVE_SLIDE, CHOICE_NONE},
    {SDL_BUTTON_MIDDLE, MOVE_PAUSE, CHOICE_BACK}, {-1, MOVE_NONE, CHOICE_NONE},
};

/* The face buttons have these colours on most pads, but for black. */
static const binding pad_buttons[] = {
    {SDL_CONTROLLER_BUTTON_B, MOVE_RED, CHOICE_BACK},
    {SDL_CONTROLLER_BUTTON_X, MOVE_BLUE, CHOICE_NONE},
    {SDL_CONTROLLER_BUTTON_A, MOVE_GREEN, CHOICE_ACCEPT},
    {SDL_CONTROLLER_BUTTON_Y, MOVE_BLACK, CHOICE_NONE},
    {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, MOVE_ACT, CHOICE_NONE},
    {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, MOVE_JUMP, CHOICE_NONE},
    {SDL_CONTROLLER_BUTTON_DPAD_UP, MOVE_JUMP, CHOICE_UP},
    {SDL_CONTROLLER_BUTTON_DPAD_DOWN, MOVE_SLIDE, CHOICE_DOWN},
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, MOVE_NONE, CHOICE_LEFT},
    {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, MOVE_NONE, CHOICE_RIGHT},
    {SDL_CONTROLLER_BUTTON_START, MOVE_PAUSE, CHOICE_ACCEPT},
    {-1, MOVE_NONE, CHOICE_NONE},
};

static const binding pad_axes[] = {
    {SDL_CONTROLLER_AXIS_LEFTY, MOVE_SLIDE, CHOICE_DOWN},
    {SDL_CONTROLLER_AXIS_TRIGGERLEFT, MOVE_JUMP, CHOICE_NONE},
    {SDL_CONTROLLER_AXIS_TRIGGERRIGHT, MOVE_ACT, CHOICE_NONE},
    {-1, MOVE_NONE, CHOICE_NONE},
};

void controls_start(void)
{
    /* The game can be played without gamepads, so a failure here is none. */
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
    SDL_StopTextInput();
}

static press of_button(controls *state, const binding *table, int code, bool down)
{
    while (table->code >= 0 && table->code != code)
        table++;
    int *held = table->move == MOVE_ACT ? &state->acting : table->move == MOVE_SLIDE ? &state->sliding : NULL;
    if (held)
        *held = SDL_max(0, *held + (down ? 1 : -1));
    if (down)
        return (press){.move = table->move, .choice = table->choice};
    return (press){.move = !held || *held > 0        ? MOVE_NONE
                           : table->move == MOVE_ACT ? MOVE_STOP_ACTING
                                                     : MOVE_STAND};
}

static press of_key(controls *state, const SDL_KeyboardEvent *key)
{
    /* By letter, not by place; but where Q stands in the place of A, it is red. */
    if (key->state && key->keysym.sym == SDLK_q && key->keysym.scancode != SDL_SCANCODE_A)
        return (press){.choice = CHOICE_LEAVE};
    if (!key->repeat)
        return of_button(state, keys, key->keysym.scancode, key->state);
    choice held = of_button(&(controls){0}, keys, key->keysym.scancode, true).choice;
    return (press){.choice = held >= CHOICE_UP && held <= CHOICE_RIGHT ? held : CHOICE_NONE};
}

static press of_axis(controls *state, const SDL_ControllerAxisEvent *axis)
{
    if (axis->axis >= RP_COUNT(state->pulled))
        return (press){0};
    bool *pulled = &state->pulled[axis->axis];
    bool now = axis->value > SDL_JOYSTICK_AXIS_MAX / (*pulled ? 6 : 3);
    if (now == *pulled)
        return (press){0};
    *pulled = now;
    return of_button(state, pad_axes, axis->axis, now);
}

/* SDL stamps an event when it is fetched, which may be a whole frame late. X11 knows when it happened, and
 * its own event comes just before SDL's. */
static void note_server_time(controls *state, const SDL_SysWMmsg *message)
{
#ifdef SDL_VIDEO_DRIVER_X11
    const XEvent *event = &message->msg.x11.event;
    if (message->subsystem != SDL_SYSWM_X11 || event->type < KeyPress || event->type > ButtonRelease)
        return;
    double server_s = (double)(event->type <= KeyRelease ? event->xkey.time : event->xbutton.time) / 1000;
    double now_s = rp_wall_s(), gap_s = now_s - server_s;
    /* A local server counts on our own clock. For another, the promptest event gives the offset. */
    if (gap_s < state->server_offset_s || gap_s > state->server_offset_s + MAX_AGE_S)
        state->server_offset_s = gap_s;
    state->happened_s = server_s + state->server_offset_s;
#else
    (void)state;
    (void)message;
#endif
}

static press of_event(controls *state, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return of_key(state, &event->key);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return of_button(state, mouse_buttons, event->button.button, event->button.state);
    case SDL_MOUSEMOTION:
        return (press){.choice = CHOICE_POINT};
    case SDL_MOUSEWHEEL:
        if (event->wheel.y == 0)
            return (press){0};
        return event->wheel.y < 0 ? (press){.move = MOVE_NEXT_COLOR, .choice = CHOICE_LEFT}
                                  : (press){.move = MOVE_PREVIOUS_COLOR, .choice = CHOICE_RIGHT};
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return of_button(state, pad_buttons, event->cbutton.button, event->cbutton.state);
    case SDL_CONTROLLERAXISMOTION:
        return of_axis(state, &event->caxis);
    case SDL_CONTROLLERDEVICEADDED:
        SDL_GameControllerOpen(event->cdevice.which);
        return (press){0};
    case SDL_CONTROLLERDEVICEREMOVED:
        return (press){.move = MOVE_PAUSE};
    case SDL_WINDOWEVENT:
        return (press){.move = event->window.event == SDL_WINDOWEVENT_FOCUS_LOST ? MOVE_PAUSE : MOVE_NONE};
    case SDL_QUIT:
        return (press){.choice = CHOICE_LEAVE};
    default:
        return (press){0};
    }
}

bool controls_next(controls *state, double until_wall_s, press *next)
{
    SDL_Event event;
    while (SDL_WaitEventTimeout(&event, (int)fmax(0, (until_wall_s - rp_wall_s()) * 1000))) {
        if (event.type == SDL_SYSWMEVENT) {
            note_server_time(state, event.syswm.msg);
            continue;
        }
        *next = of_event(state, &event);
        bool from_server =
            state->happened_s != 0 && event.type >= SDL_KEYDOWN && event.type <= SDL_MOUSEWHEEL;
        next->age_s = from_server ? rp_wall_s() - state->happened_s
                                  : (SDL_GetTicks() - event.common.timestamp) / 1000.0;
        state->happened_s = 0;
        next->device = event.type >= SDL_CONTROLLERAXISMOTION ? RP_DEVICE_GAMEPAD : RP_DEVICE_KEYBOARD;
        SDL_GetMouseState(&next->x, &next->y);
        if (next->move != MOVE_NONE || next->choice != CHOICE_NONE)
            return true;
    }
    return false;
}
