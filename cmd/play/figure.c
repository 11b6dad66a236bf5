#include "play/figure.h"

#include "play/pieces.h"
#include "play/theme.h"

#include <math.h>

#define BEHIND 24 /* from its front to its middle */
#define STRIDE_HZ 3.0

/* Two bones. Angles are from straight down, forwards. */
static void draw_limb(canvas *c, const camera *view, point from, double length, double upper, double lower,
                      ink color)
{
    point joint = camera_beside(view, from, length * sin(upper), -length * cos(upper));
    point end = camera_beside(view, joint, length * sin(lower), -length * cos(lower));
    canvas_line(c, (point[]){from, joint, end}, 3, 6 * view->scale, color);
    canvas_disc(c, end, 4 * view->scale, color);
}

/* One leg and one arm, at a phase of the stride. */
static void draw_limbs(canvas *c, const camera *view, point chest, rp_pose pose, double phase, bool near)
{
    ink color = ink_blend(theme_edge(pose.color), near ? theme_white : theme_night, 0.35);
    double thigh = pose.airborne ? (near ? 1.3 : -0.3) : 0.15 + 0.85 * sin(phase);
    double knee = pose.airborne ? 1.4 : 0.85 + 0.75 * cos(phase + 0.6);
    draw_limb(c, view, camera_beside(view, chest, -4, -15), 16, thigh, thigh - knee, color);
    double arm = pose.airborne ? -1.3 : -0.5 - 0.8 * sin(phase);
    if (pose.solid && near)
        draw_limb(c, view, camera_beside(view, chest, 10, 6), 13, M_PI / 2, M_PI / 2, color);
    else if (!near)
        draw_limb(c, view, camera_beside(view, chest, -4, 8), 16, arm, arm + 1.5, color);
}

static void draw_scarf(canvas *c, const camera *view, point neck, rp_pose pose)
{
    point points[8];
    for (size_t i = 0; i < RP_COUNT(points); i++)
        points[i] = camera_beside(view, neck, -10.0 * (double)i,
                                  (double)i * (0.6 + 0.9 * sin(22 * pose.time_s - 0.9 * (double)i)));
    canvas_line(c, points, RP_COUNT(points), 10 * view->scale, theme_edge(pose.color));
    canvas_line(c, points, RP_COUNT(points), 7 * view->scale, theme_fill(pose.color));
}

static void draw_body(canvas *c, const camera *view, point chest, rp_pose pose)
{
    ink fill = ink_faded(theme_fill(pose.color), pose.solid ? 1 : 0.55);
    ink edge = pose.solid ? theme_white : theme_edge(pose.color);
    point trunk[] = {camera_beside(view, chest, -13, 18), camera_beside(view, chest, 20, 18),
                     camera_beside(view, chest, 11, -17), camera_beside(view, chest, -17, -17)};
    canvas_polygon(c, trunk, RP_COUNT(trunk), fill);
    canvas_outline(c, trunk, RP_COUNT(trunk), 2.5, edge);
    theme_emblem(c, pose.color, camera_beside(view, chest, 0, 1), 9 * view->scale, theme_white);
    point head = camera_beside(view, chest, 8, 33);
    canvas_disc(c, head, 13 * view->scale, fill);
    canvas_ring(c, head, 13 * view->scale, 2.5, edge);
    canvas_segment(c, camera_beside(view, head, 1, 1), camera_beside(view, head, 14, 1), 5 * view->scale,
                   theme_white);
}

void figure_draw(canvas *c, const camera *view, const rp_course *course, rp_pose pose)
{
    /* A step on each half beat, where that makes a likely pace. */
    const rp_tempo_map *tempo = &course->tempo;
    double strides = pose.time_s * STRIDE_HZ;
    if (tempo->count > 0) {
        double beat = rp_tempo_beat(tempo, pose.time_s);
        strides = beat * exp2(round(log2(STRIDE_HZ * 60 / rp_tempo_segment_at(tempo, beat)->bpm) - 0.2));
    }
    double phase = 2 * M_PI * strides, bounce = pose.airborne ? 0 : 3 * fabs(sin(phase));
    point chest = camera_beside(view, camera_point(view, pose.x, pose.z), -BEHIND, CHEST_HEIGHT - 1 + bounce);

    canvas_glow(c, chest, (pose.solid ? 110 : 70) * view->scale,
                ink_faded(theme_edge(pose.color), pose.solid ? 0.8 : 0.25));
    draw_scarf(c, view, camera_beside(view, chest, 0, 20), pose);
    draw_limbs(c, view, chest, pose, phase + M_PI, false);
    draw_body(c, view, chest, pose);
    draw_limbs(c, view, chest, pose, phase, true);
}
