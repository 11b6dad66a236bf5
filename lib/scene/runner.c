/* runner.c - the figure that runs. */
#include "scene/art.h"
#include "scene/theme.h"

#include <math.h>

#define FACE 0xffe9d2ffu
#define BONE 14.5

typedef struct outfit {
    rp_ink cloth, edge;
} outfit;

/* Two bones. Angles are from straight down, forwards. */
static void draw_limb(rp_pen pen, outfit wear, rp_xy from, double upper, double lower, bool is_leg)
{
    double length = is_leg ? BONE : 0.75 * BONE;
    rp_xy joint = {from.x + length * sin(upper), from.y - length * cos(upper)};
    rp_xy end = {joint.x + length * sin(lower), joint.y - length * cos(lower)};
    RP_LINE(pen, 11, wear.edge, from, joint, end);
    RP_LINE(pen, 7, wear.cloth, from, joint, end);
    if (is_leg)
        RP_LINE(rp_pen_turned(rp_pen_moved(pen, end.x, end.y), lower), 10, RP_INK_WHITE, {-1, 0}, {8, 0});
    else
        rp_pen_disc(pen, end.x, end.y, 6, RP_INK_WHITE);
}

static void draw_leg(rp_pen pen, outfit wear, rp_pose pose, double phase, bool is_near)
{
    double thigh = 0.25 + 0.95 * sin(phase), knee = 0.9 + 0.8 * cos(phase + 0.6);
    if (pose.airborne) {
        thigh = is_near ? 1.35 : -0.35;
        knee = is_near ? 1.6 : 1.1;
    } else if (pose.sliding) {
        thigh = is_near ? 0.35 : 0.9;
        knee = is_near ? 0.05 : 1.1;
    }
    draw_limb(pen, wear, (rp_xy){-2, -13}, thigh, thigh - knee, true);
}

static void draw_arm(rp_pen pen, outfit wear, rp_pose pose, double phase, bool is_near)
{
    double upper = pose.airborne ? (is_near ? -1.7 : 2.1) : pose.sliding ? -1.2 : -0.5 - 0.9 * sin(phase);
    if (pose.solid && !is_near)
        draw_limb(pen, wear, (rp_xy){10, 6}, M_PI / 2, M_PI / 2, false);
    else
        draw_limb(pen, wear, (rp_xy){is_near ? -12 : 4, 8}, upper, upper + (pose.airborne ? 0.5 : 1.5),
                  false);
}

static void draw_scarf(rp_pen pen, outfit wear, rp_gait gait)
{
    rp_xy points[8];
    for (int i = 0; i < 8; i++)
        points[i] = (rp_xy){-9.5 * i, i * (0.5 - 5 * gait.rise + 0.9 * sin(22 * gait.time_s - 0.9 * i))};
    rp_pen_path(pen, RP_FORM_LINE, 11, wear.edge, 0, points, 8);
    rp_pen_path(pen, RP_FORM_LINE, 7, wear.cloth, 0, points, 8);
}

/* A hood with two ears, and headphones. */
static void draw_head(rp_pen pen, outfit wear, rp_gait gait)
{
    for (int ear = 0; ear < 2; ear++) {
        rp_pen at = rp_pen_turned(rp_pen_moved(pen, 14 * ear - 10, 13), 0.6 - 0.45 * ear + 0.25 * gait.rise);
        RP_FILL(at, wear.cloth, wear.cloth, {-7, 0}, {0, 17}, {7, 0});
        RP_LOOP(at, 2, wear.edge, {-7, 0}, {0, 17}, {7, 0});
    }
    rp_pen_disc(pen, 0, 0, 21, wear.edge);
    rp_pen_disc(pen, 0, 0, 19, wear.cloth);
    rp_pen_oval(pen, 6, -2, (rp_xy){13.5, 13}, FACE, 0xffcfb0ff);
    for (int eye = 0; eye < 2; eye++) {
        double x = 5 + 9 * eye;
        if (gait.hurt > 0)
            RP_LINE(pen, 2.5, RP_INK_NIGHT, {x - 2 + 4 * eye, 3}, {x + 2 - 4 * eye, 0},
                    {x - 2 + 4 * eye, -3});
        else
            RP_LINE(pen, 4, RP_INK_NIGHT, {x, -2}, {x, 2.5});
    }
    RP_LINE(pen, 4, RP_INK_NIGHT, {-9, 0}, {-7, 12}, {-3, 19});
    rp_pen_disc(pen, -9, -2, 8.5, RP_INK_NIGHT);
    rp_pen_disc(pen, -9, -2, 5.5, RP_INK_GOLD);
}

void rp_art_runner(rp_pen pen, rp_pose pose, rp_gait gait)
{
    bool slides = pose.sliding && !pose.airborne;
    double phase = 2 * M_PI * gait.strides, bounce = pose.airborne || slides ? 0 : 3 * fabs(sin(phase));
    outfit near = {rp_ink_blend(rp_color_fill(pose.color), RP_INK_WHITE, 0.7 * gait.hurt),
                   pose.solid ? RP_INK_WHITE : rp_color_edge(pose.color)};
    outfit far = {rp_ink_blend(near.cloth, RP_INK_NIGHT, 0.35), rp_ink_blend(near.edge, RP_INK_NIGHT, 0.3)};

    pen =
        rp_pen_scaled(rp_pen_moved(pen, slides ? -34 : -24, 0), 1 + 0.2 * gait.squash, 1 - 0.2 * gait.squash);
    pen = rp_pen_moved(pen, 0, slides ? 17 : 41 + bounce);
    rp_pen body = rp_pen_turned(pen, slides ? 1.3 : -0.14 - 2 * M_PI * gait.somersault);
    rp_pen_glow(pen, 0, 8, pose.solid ? 115 : 80,
                rp_ink_faded(rp_color_edge(pose.color), pose.solid ? 0.75 : 0.28));
    draw_scarf(rp_pen_upright(pen.picture, rp_pen_place(body, -4, 15), pen.scale), near, gait);
    draw_arm(body, far, pose, phase + M_PI, false);
    draw_leg(body, far, pose, phase + M_PI, false);
    draw_leg(body, near, pose, phase, true);
    draw_arm(body, near, pose, phase, true);
    rp_pen_box(body, (rp_xy){-16, -18}, (rp_xy){16, 19}, 13, near.edge, near.edge);
    rp_pen_box(body, (rp_xy){-14, -16}, (rp_xy){14, 17}, 11, near.cloth,
               rp_ink_blend(near.cloth, far.cloth, 0.6));
    rp_art_emblem(rp_pen_moved(body, 1, -2), pose.color, 8.5, RP_INK_WHITE);
    draw_head(rp_pen_turned(rp_pen_moved(body, 2, 32), slides ? -0.9 : 0.1), near, gait);
    for (int i = 0; i < 2 && pose.solid && !slides; i++)
        RP_LINE(rp_pen_moved(pen, 36 + 9 * i, 3), 5 - 2 * i, rp_ink_faded(RP_INK_WHITE, 0.9 - 0.4 * i),
                {-6, 24}, {1, 13}, {3, 0}, {1, -13}, {-6, -24});
}
