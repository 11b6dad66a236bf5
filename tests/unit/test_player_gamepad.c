#include "unit/harness.h"

/* It is part of one program, not of a library. */
#include "play/controls.c" // NOLINT(bugprone-suspicious-include)

static controls buttons;
static SDL_Joystick *pad;

static press next_press(void)
{
    press next, last = {0};
    while (controls_next(&buttons, 0, &next))
        last = next;
    return last;
}

static press set_button(int button, bool down)
{
    SDL_JoystickSetVirtualButton(pad, button, down);
    return next_press();
}

static press set_axis(int axis, Sint16 value)
{
    SDL_JoystickSetVirtualAxis(pad, axis, value);
    return next_press();
}

START_TEST(a_gamepad_that_is_plugged_in_plays)
{
    SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
    controls_start();
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    pad = SDL_JoystickOpen(index);
    ck_assert_msg(pad, "%s", SDL_GetError());
    ck_assert_int_eq(next_press().move, MOVE_NONE);

    ck_assert_int_eq(set_button(SDL_CONTROLLER_BUTTON_X, true).move, MOVE_BLUE);
    ck_assert_int_eq(set_button(SDL_CONTROLLER_BUTTON_A, true).choice, CHOICE_ACCEPT);
    ck_assert_int_eq(set_axis(SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MAX).move, MOVE_JUMP);

    /* The action lasts until the last of its buttons is let go. */
    ck_assert_int_eq(set_button(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, true).move, MOVE_ACT);
    ck_assert_int_eq(set_axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX).move, MOVE_ACT);
    ck_assert_int_eq(set_button(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, false).move, MOVE_NONE);
    ck_assert_int_eq(set_axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN).move,
                     MOVE_STOP_ACTING);

    ck_assert_int_eq(set_axis(SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MAX).move, MOVE_SLIDE);
    ck_assert_int_eq(set_button(SDL_CONTROLLER_BUTTON_DPAD_DOWN, true).device, RP_DEVICE_GAMEPAD);
    ck_assert_int_eq(set_axis(SDL_CONTROLLER_AXIS_LEFTY, 0).move, MOVE_NONE);
    ck_assert_int_eq(set_button(SDL_CONTROLLER_BUTTON_DPAD_DOWN, false).move, MOVE_STAND);

    SDL_JoystickDetachVirtual(index);
    ck_assert_int_eq(next_press().move, MOVE_PAUSE);
    SDL_Quit();
}
END_TEST

RP_TESTS(a_gamepad_that_is_plugged_in_plays)
