#include "scene/art.h"

#include "scene/theme.h"

#include <math.h>
#include <string.h>

#define STEEL 0xe9edffffu
#define DARK_STEEL 0x4a4f80ffu

static rp_ink lighter(rp_ink ink, double amount)
{
    return rp_ink_blend(ink, RP_INK_WHITE, amount);
}

static rp_ink darker(rp_ink ink, double amount)
{
    return rp_ink_blend(ink, RP_INK_NIGHT, amount);
}

/* The shapes that rp-wave and rp-edit give the colours too. */
void rp_art_emblem(rp_pen pen, rp_color color, double radius, rp_ink ink)
{
    pen = rp_pen_scaled(pen, radius, radius);
    if (color == RP_COLOR_RED)
        rp_pen_disc(pen, 0, 0, 0.9, ink);
    else if (color == RP_COLOR_BLUE)
        rp_pen_box(pen, (rp_xy){-0.78, -0.78}, (rp_xy){0.78, 0.78}, 0.12, ink, ink);
    else if (color == RP_COLOR_GREEN)
        RP_FILL(pen, ink, ink, {0, 0.95}, {1, -0.75}, {-1, -0.75});
    else
        RP_LOOP(pen, 0.32, ink, {0, 0.9}, {0.9, 0}, {0, -0.9}, {-0.9, 0});
}

void rp_art_tile(rp_pen pen, rp_color color, rp_xy from, rp_xy to)
{
    double side = fmin(to.x - from.x, to.y - from.y);
    rp_ink fill = rp_color_fill(color);
    rp_pen_box(pen, from, to, 0.2 * side, lighter(fill, 0.18), darker(fill, 0.25));
    rp_pen_frame(pen, from, to, 0.2 * side, 3, rp_color_edge(color));
    rp_art_emblem(rp_pen_moved(pen, (from.x + to.x) / 2, (from.y + to.y) / 2), color, 0.31 * side,
                  RP_INK_WHITE);
}

void rp_art_band(rp_pen pen, rp_color color, const rp_xy *points, size_t count, bool is_held)
{
    rp_ink edge = rp_color_edge(color);
    rp_pen_path(pen, RP_FORM_LINE, is_held ? 58 : 46, rp_ink_faded(edge, 0.22), 0, points, count);
    rp_pen_path(pen, RP_FORM_LINE, 35, edge, 0, points, count);
    rp_pen_path(pen, RP_FORM_LINE, 29, rp_color_fill(color), 0, points, count);
    rp_pen_path(pen, RP_FORM_LINE, is_held ? 10 : 4, rp_ink_faded(RP_INK_WHITE, 0.75), 0, points, count);
}

void rp_art_mark(rp_pen pen, rp_control control, double pulse)
{
    bool is_jump = control == RP_CONTROL_JUMP;
    rp_ink ink = is_jump ? RP_INK_GOLD : RP_INK_AQUA;
    double way = is_jump ? 1 : -1;
    rp_pen_box(pen, (rp_xy){-21, 0}, (rp_xy){21, 84}, 0, rp_ink_faded(ink, 0), rp_ink_faded(ink, 0.42));
    RP_LINE(pen, 9, ink, {-20, -3}, {20, -3});
    for (int i = 0; i < 2; i++) {
        double y = 27 + 17 * i + 5 * way * pulse;
        RP_LINE(pen, 6, ink, {-12, y - 5 * way}, {0, y + 5 * way}, {12, y - 5 * way});
    }
}

void rp_art_spikes(rp_pen pen, double width, double height)
{
    int count = (int)rp_within(round(width / 27), 1, 80);
    double step = width / count;
    for (int i = 0; i < count; i++) {
        double x = step * i, tip = height * (i % 2 ? 0.82 : 1);
        RP_FILL(pen, RP_INK_WHITE, DARK_STEEL, {x, 3}, {x + step / 2, tip}, {x + step, 3});
        RP_FILL(pen, RP_INK_BAD, rp_ink_faded(RP_INK_NIGHT, 0.5), {x + step / 2, 3}, {x + step / 2, tip},
                {x + step, 3});
    }
    RP_LINE(pen, 9, RP_INK_BAD, {2, 0}, {width - 2, 0});
}

void rp_art_bar(rp_pen pen, double width, double height, double chain_length)
{
    for (int side = 0; side < 2; side++) {
        double inset = fmin(18, width / 4), x = side ? width - inset : inset;
        rp_pen_box(pen, (rp_xy){x - 2.5, height}, (rp_xy){x + 2.5, height + chain_length}, 0,
                   rp_ink_faded(RP_INK_DIM, 0), RP_INK_DIM);
    }
    rp_pen_box(pen, (rp_xy){0, 0}, (rp_xy){width, height}, 8, 0x565c9cff, 0x22244dff);
    double band = fmin(26, 0.6 * height);
    for (int i = 0; i < 80 && 8 + 30 * i + 28 < width; i++) {
        double x = 8 + 30 * i;
        RP_FILL(pen, RP_INK_AQUA, RP_INK_AQUA, {x, 5}, {x + 13, 5}, {x + 26, band}, {x + 13, band});
    }
    int bays = height > 100 ? (int)rp_within(round(width / 110), 1, 40) : 0;
    for (int i = 0; i < bays; i++) {
        double bay = (width - 10) / bays;
        rp_pen middle = rp_pen_moved(pen, 5 + (i + 0.5) * bay, (height + band) / 2);
        rp_xy half = {bay / 2 - 5, (height - band) / 2 - 11};
        rp_pen_box(middle, (rp_xy){-half.x, -half.y}, half, 6, 0x1a1b40ff, 0x30346bff);
        for (int row = -1; row <= 1 && bay > 44; row++)
            RP_LINE(rp_pen_moved(middle, 0, 30 * row), 7, rp_ink_faded(RP_INK_AQUA, 0.5 - 0.22 * row),
                    {-15, 7}, {0, -7}, {15, 7});
    }
    rp_pen_frame(pen, (rp_xy){0, 0}, (rp_xy){width, height}, 8, 3, lighter(RP_INK_AQUA, 0.4));
}

void rp_art_spring(rp_pen pen, double stretch)
{
    double top = 26 * stretch;
    rp_pen_glow(pen, 0, top, 70, rp_ink_faded(RP_INK_GOLD, 0.45));
    RP_LINE(pen, 4.5, STEEL, {-15, 3}, {15, 0.25 * top}, {-15, 0.5 * top}, {15, 0.75 * top}, {-15, top});
    RP_LINE(pen, 8, DARK_STEEL, {-24, 1}, {24, 1});
    rp_pen_box(pen, (rp_xy){-33, top - 3}, (rp_xy){33, top + 11}, 7, RP_INK_GOLD, RP_INK_AMBER);
    rp_pen_frame(pen, (rp_xy){-33, top - 3}, (rp_xy){33, top + 11}, 7, 2.5, RP_INK_WHITE);
    for (int i = 0; i < 3; i++) {
        double y = top + 30 + 17 * i;
        RP_LINE(pen, 6, rp_ink_faded(RP_INK_GOLD, 1 - 0.25 * i), {-14, y - 5}, {0, y + 6}, {14, y - 5});
    }
}

void rp_art_enemy(rp_pen pen, double radius, bool flies, double time_s)
{
    const rp_ink skin = 0xc65cf2ff;
    double beat = sin(16 * time_s);
    pen = rp_pen_scaled(pen, radius / 26, radius / 26);
    for (int side = -1; side <= 1; side += 2) {
        rp_pen limb = rp_pen_scaled(pen, side, 1);
        if (flies)
            RP_FILL(rp_pen_turned(rp_pen_moved(limb, 18, 2), 0.45 * beat), RP_INK_WHITE, RP_INK_VIOLET,
                    {0, 4}, {16, 19}, {40, 17}, {32, 6}, {24, 4}, {20, -6}, {0, -6});
        else
            rp_pen_oval(limb, 14, -22 + 2 * side * beat, (rp_xy){11, 6}, RP_INK_AMBER,
                        darker(RP_INK_AMBER, 0.3));
    }
    rp_pen_oval(pen, 0, 1, (rp_xy){30.5, 26}, RP_INK_WHITE, RP_INK_VIOLET);
    rp_pen_oval(pen, 0, 1, (rp_xy){28, 23.5}, skin, darker(skin, 0.45));
    rp_pen_oval(pen, 0, 21, (rp_xy){18, 6}, RP_INK_GOLD, RP_INK_AMBER);
    for (int side = -1; side <= 1; side += 2) {
        double x = 10 * side - 5;
        rp_pen_disc(pen, x, 2, 7.5, RP_INK_WHITE);
        rp_pen_disc(pen, x - 2.5, 1, 3.8, RP_INK_NIGHT);
        RP_LINE(pen, 3.5, RP_INK_NIGHT, {x - 7 * side, 6}, {x + 7 * side, 11});
    }
    RP_LINE(pen, 2.5, RP_INK_WHITE, {-14, -10}, {-9.5, -14}, {-5, -10}, {-0.5, -14}, {4, -10});
}

void rp_art_coin(rp_pen pen, bool is_high, double turn)
{
    rp_pen_glow(pen, 0, 0, is_high ? 58 : 32, rp_ink_faded(RP_INK_GOLD, 0.5));
    pen = rp_pen_scaled(pen, 0.45 + 0.55 * fabs(cos(turn)), 1);
    if (is_high) {
        rp_pen_star(pen, 0, 0, 28, 5, 0.54, RP_INK_WHITE);
        rp_pen_star(pen, 0, 0, 23, 5, 0.52, 0xffc233ff);
        return;
    }
    rp_pen_oval(pen, 0, 0, (rp_xy){14, 14}, 0xfff3b8ff, 0xf29b1dff);
    rp_pen_oval(pen, 0, 0, (rp_xy){10, 10}, 0xf5a623ff, RP_INK_GOLD);
    RP_LINE(pen, 3.5, 0xfff8d9ff, {0, -4.5}, {0, 4.5});
}

void rp_art_pad(rp_pen pen, double half_width, double time_s)
{
    rp_pen_box(pen, (rp_xy){-half_width, 0}, (rp_xy){half_width, 110}, 0, rp_ink_faded(RP_INK_VIOLET, 0),
               rp_ink_faded(RP_INK_VIOLET, 0.5));
    RP_LINE(pen, 12, RP_INK_VIOLET, {-half_width, 0}, {half_width, 0});
    RP_LINE(pen, 4, RP_INK_WHITE, {6 - half_width, 1}, {half_width - 6, 1});
    for (int i = 0; i < 3; i++) {
        double rise = fmod(fabs(time_s) * 1.5 + i / 3.0, 1), reach = half_width - 6 - 12 * rise;
        RP_LINE(pen, 4, rp_ink_faded(RP_INK_VIOLET, 1 - rise), {-reach, 12 + 70 * rise},
                {reach, 12 + 70 * rise});
    }
}

void rp_art_dart(rp_pen pen)
{
    rp_pen_glow(pen, 18, 0, 58, rp_ink_faded(RP_INK_AMBER, 0.6));
    RP_FILL(pen, RP_INK_GOLD, 0xff7a33ff, {0, 21}, {48, 0}, {0, -21}, {9, 0});
    RP_LOOP(pen, 3, RP_INK_WHITE, {0, 21}, {48, 0}, {0, -21}, {9, 0});
}

void rp_art_target(rp_pen pen, double radius, double time_s)
{
    rp_pen_disc(pen, 0, 0, radius, rp_ink_faded(RP_INK_NIGHT, 0.35));
    rp_pen_ring(pen, 0, 0, radius - 4, 3.5, RP_INK_AMBER);
    rp_pen_disc(pen, 0, 0, 5, RP_INK_AMBER);
    for (int i = 0; i < 4; i++)
        RP_LINE(rp_pen_turned(pen, 2 * time_s + i * M_PI / 2), 3.5, RP_INK_WHITE, {radius - 11, 0},
                {radius + 3, 0});
}

void rp_art_flag(rp_pen pen, double height, bool is_reached, double time_s)
{
    rp_ink ink = is_reached ? RP_INK_GOLD : RP_INK_DIM;
    double wave = 4 * sin(8 * time_s), tip = 6 * sin(8 * time_s - 1.6);
    RP_FILL(pen, ink, darker(ink, 0.25), {0, height - 8}, {32, height - 12 + wave}, {66, height - 14 + tip},
            {52, height - 30 + tip}, {66, height - 48 + tip}, {32, height - 50 + wave}, {0, height - 52});
    RP_LINE(pen, 5, STEEL, {0, 2}, {0, height});
    rp_pen_disc(pen, 0, height + 3, 7, ink);
}

void rp_art_warning(rp_pen pen)
{
    rp_pen_glow(pen, 0, 0, 62, rp_ink_faded(RP_INK_BAD, 0.7));
    RP_FILL(pen, RP_INK_BAD, darker(RP_INK_BAD, 0.2), {0, 26}, {26, -19}, {-26, -19});
    RP_LOOP(pen, 4, RP_INK_WHITE, {0, 26}, {26, -19}, {-26, -19});
    RP_LINE(pen, 5.5, RP_INK_WHITE, {0, 11}, {0, -2});
    rp_pen_disc(pen, 0, -11, 3.2, RP_INK_WHITE);
}

void rp_art_heart(rp_pen pen, rp_ink ink)
{
    RP_FILL(pen, ink, ink, {0, 7}, {3, 11}, {7, 12.5}, {11, 11}, {13.5, 7}, {13.5, 3}, {10, -3}, {0, -12.5},
            {-10, -3}, {-13.5, 3}, {-13.5, 7}, {-11, 11}, {-7, 12.5}, {-3, 11});
}

void rp_art_key(rp_pen pen, const char *name)
{
    double half = 10 + 5 * (double)strlen(name);
    rp_pen_box(pen, (rp_xy){-half, -17}, (rp_xy){half, 12}, 6, 0x8b90c4ff, 0x8b90c4ff);
    rp_pen_box(pen, (rp_xy){-half, -13}, (rp_xy){half, 14}, 6, RP_INK_WHITE, STEEL);
    rp_pen_print(pen, 0, 1, (rp_lettering){17, RP_ALIGN_CENTER, RP_INK_NIGHT, 2 * half - 6}, "%s", name);
}

static void draw_plate(rp_pen pen, rp_xy middle, rp_xy half)
{
    rp_xy from = {middle.x - half.x, middle.y - half.y}, to = {middle.x + half.x, middle.y + half.y};
    rp_pen_box(pen, from, to, 12, 0x6a68b0ff, 0x2c2957ff);
    rp_pen_frame(pen, from, to, 12, 3, RP_INK_DIM);
}

void rp_art_golem(rp_pen pen, double time_s, double pulse)
{
    rp_pen body = rp_pen_moved(pen, 0, -8 * pulse);
    for (int side = -1; side <= 1; side += 2) {
        draw_plate(pen, (rp_xy){28 * side, 45 + fmax(0, 14 * side * sin(12 * time_s))}, (rp_xy){18, 45});
        draw_plate(body, (rp_xy){78 * side, 135}, (rp_xy){17, 52});
    }
    draw_plate(body, (rp_xy){0, 140}, (rp_xy){58, 56});
    draw_plate(body, (rp_xy){0, 224}, (rp_xy){34, 25});
    rp_pen_glow(body, 0, 148, 52, rp_ink_faded(RP_INK_AMBER, 0.6 + pulse));
    rp_pen_disc(body, 0, 148, 15, RP_INK_GOLD);
    RP_LINE(body, 8, RP_INK_AMBER, {-23, 224}, {8, 229});
}
