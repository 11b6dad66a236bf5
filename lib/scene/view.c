#include "scene/view.h"

#include <math.h>

#define SIGHT 990          /* ahead of the runner, where the picture has room */
#define MARGIN 200         /* beyond the picture's edges, for things that reach into it */
#define SLOWEST_SCROLL 300 /* units of the picture a second */
#define FASTEST_SCROLL 720
#define PULSE_S 0.11

/* A mean of the path ahead, so that the view moves gently and before the runner does. The samples keep
 * their places while their weights move, or each step in the ground would jolt it. */
static double height_at(const rp_view *view, double time_s)
{
    const double step_s = 0.05, reach_s = 0.9, middle_s = time_s + 0.35;
    const rp_course *course = view->course;
    double sum = 0, weights = 0, first = ceil((middle_s - reach_s) / step_s);
    for (int i = 0; i < 2 * reach_s / step_s; i++) {
        double sample_s = (first + i) * step_s, weight = fmax(0, reach_s - fabs(sample_s - middle_s));
        double ground_z = rp_course_ground_z(course, sample_s);
        sum += weight * fmax(ground_z, rp_course_path_z(course, sample_s) - 220 / view->scale);
        weights += weight;
    }
    double here = rp_course_path_z(course, time_s);
    return rp_within(sum / weights, here - (view->anchor.y - 170) / view->scale, here + 90 / view->scale);
}

static double pulse_at(const rp_tempo_map *tempo, double time_s)
{
    if (tempo->count == 0)
        return 0;
    double beat = rp_tempo_beat(tempo, time_s), bar_beat = rp_tempo_bar_at(tempo, beat).start_beat;
    double whole_beats = floor(beat - bar_beat);
    double since_s = fmax(0, time_s - rp_tempo_time_s(tempo, bar_beat + whole_beats));
    return (whole_beats == 0 ? 1 : 0.65) * exp(-since_s / PULSE_S);
}

rp_view rp_view_of(rp_picture *picture, const rp_run *run, const rp_show *show, rp_pose pose, bool is_calm)
{
    const rp_course *course = run->course;
    const rp_speed_map *speeds = &course->speeds;
    rp_xy size = picture->size;
    rp_view view = {
        .picture = picture,
        .course = course,
        .run = run,
        .look = rp_landscape_at(show, course, pose.time_s),
        .time_s = pose.time_s,
        .is_calm = is_calm,
        .pulse = is_calm ? 0 : pulse_at(&course->tempo, pose.time_s),
        .motion_s = is_calm ? 0 : pose.time_s,
        .x = pose.x,
        .anchor = {rp_within(size.x - SIGHT, 150, 290 + (size.x - RP_PICTURE_WIDTH) / 2), 0.68 * size.y + 30},
        .zoom = rp_within(speeds->speed, SLOWEST_SCROLL, FASTEST_SCROLL) / speeds->speed};
    view.scale = rp_within(view.zoom, 0.6, 1);
    /* In a fall the runner no longer keeps to the time. */
    view.z = height_at(&view, rp_speed_map_time_s(speeds, pose.x));
    view.left_s = rp_speed_map_time_s(speeds, view.x - (view.anchor.x + MARGIN) / view.zoom);
    view.right_s = rp_speed_map_time_s(speeds, view.x + (size.x - view.anchor.x + MARGIN) / view.zoom);
    return view;
}

rp_pen rp_view_pen(const rp_view *view, double x, double z)
{
    rp_xy at = {view->anchor.x + (x - view->x) * view->zoom, view->anchor.y - (z - view->z) * view->scale};
    return rp_pen_upright(view->picture, at, view->scale);
}

double rp_view_span(const rp_view *view, double distance)
{
    return distance * view->zoom / view->scale;
}

double rp_view_life_left(const rp_view *view, double time_s, double life_s)
{
    return rp_within(1 - (view->time_s - time_s) / life_s, 0, 1);
}
