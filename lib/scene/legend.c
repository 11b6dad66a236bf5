/* legend.c - how to play: the buttons, and a line and a picture for each kind. */
#include "scene/art.h"
#include "scene/scene.h"

const char *rp_button_name(rp_device device, rp_control control)
{
    static const char *const NAMES[RP_CONTROL_NONE + 1][RP_DEVICE_TOUCH + 1] = {
        [RP_CONTROL_RED] = {"A", "B"},
        [RP_CONTROL_BLUE] = {"S", "X"},
        [RP_CONTROL_GREEN] = {"D", "A"},
        [RP_CONTROL_BLACK] = {"F", "Y"},
        [RP_CONTROL_ACT] = {"J", "RB"},
        [RP_CONTROL_JUMP] = {"Space", "LB", "Jump"},
        [RP_CONTROL_SLIDE] = {"L", "Down", "Slide"}};
    return NAMES[control][device];
}

rp_legend rp_legend_of(rp_kind kind, rp_device device)
{
    bool by_touch = device == RP_DEVICE_TOUCH;
    rp_legend line = {NULL, rp_kinds[kind].control};
    switch (kind) {
    case RP_KIND_BLOCK:
        line.advice = by_touch ? "Tap its colour as you reach it" : "Wear its colour, and strike it";
        break;
    case RP_KIND_HOLD:
        line.advice = by_touch ? "Hold its colour to the end" : "Wear its colour, and hold to the end";
        break;
    case RP_KIND_SHOT:
        line.advice = by_touch ? "Tap any colour to throw it" : "Throw it, in any colour";
        break;
    case RP_KIND_GAP:
        line.advice = "Jump at the arrows";
        break;
    case RP_KIND_SPIKE:
        line.advice = "Jump over spikes";
        break;
    case RP_KIND_SPRING:
        line.advice = "Jump as you reach a spring";
        break;
    case RP_KIND_ENEMY:
        line.advice = "Jump again as you meet it";
        break;
    case RP_KIND_SLIDE:
        line.advice = "Hold to slide under";
        break;
    case RP_KIND_COIN:
        line.advice = "Collect coins, and jump for stars";
        break;
    case RP_KIND_PAD:
    case RP_KIND_BOSS:
    case RP_KIND_CHECKPOINT:
    case RP_KIND_CUE:
    case RP_KIND_PROP:
    case RP_KIND_UNKNOWN:
        break;
    }
    return line;
}

void rp_legend_draw(rp_pen pen, rp_kind kind)
{
    switch (kind) {
    case RP_KIND_BLOCK:
        rp_art_tile(pen, RP_COLOR_RED, (rp_xy){-24, -40}, (rp_xy){24, 40});
        break;
    case RP_KIND_HOLD:
        rp_art_band(pen, RP_COLOR_BLUE, RP_POINTS({-20, 0}, {26, 0}), false);
        rp_art_tile(pen, RP_COLOR_BLUE, (rp_xy){-46, -38}, (rp_xy){-4, 38});
        break;
    case RP_KIND_SHOT:
        rp_art_dart(rp_pen_scaled(rp_pen_moved(pen, -22, 0), 0.9, 0.9));
        break;
    case RP_KIND_GAP:
        rp_art_mark(rp_pen_scaled(rp_pen_moved(pen, 0, -34), 1.2, 1.2), RP_CONTROL_JUMP, 0);
        break;
    case RP_KIND_SPIKE:
        rp_art_spikes(rp_pen_moved(pen, -42, -22), 84, 52);
        break;
    case RP_KIND_SPRING:
        rp_art_spring(rp_pen_moved(pen, 0, -42), 1);
        break;
    case RP_KIND_ENEMY:
        rp_art_enemy(pen, 36, false, 0);
        break;
    case RP_KIND_SLIDE:
        rp_art_bar(rp_pen_moved(pen, -42, -22), 84, 44, 28);
        break;
    case RP_KIND_COIN:
        rp_art_coin(rp_pen_scaled(rp_pen_moved(pen, -22, -14), 1.3, 1.3), false, 0);
        rp_art_coin(rp_pen_scaled(rp_pen_moved(pen, 14, 10), 0.9, 0.9), true, 0);
        break;
    case RP_KIND_PAD:
    case RP_KIND_BOSS:
    case RP_KIND_CHECKPOINT:
    case RP_KIND_CUE:
    case RP_KIND_PROP:
    case RP_KIND_UNKNOWN:
        break;
    }
}

void rp_mascot_draw(rp_pen pen)
{
    rp_art_runner(rp_pen_scaled(rp_pen_moved(pen, 38, -44), 0.78, 0.78), (rp_pose){.airborne = true},
                  (rp_gait){.time_s = 0.1});
}
