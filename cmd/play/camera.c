#include "play/camera.h"

#include "base/number.h"

#include <math.h>

#define RUNNER_X 290
#define MARGIN 160         /* beyond the picture's edges, for things that reach into it */
#define SLOWEST_SCROLL 300 /* canvas units a second */
#define FASTEST_SCROLL 720
#define PULSE_S 0.11

/* A mean of the ground ahead, so that the view moves gently and before the runner does. The samples keep
 * their places while their weights move, or each step in the ground would jolt it. */
static double height_at(const rp_course *course, double time_s, double scale)
{
    const double step_s = 0.05, reach_s = 0.9, middle_s = time_s + 0.35;
    double sum = 0, weights = 0, first = ceil((middle_s - reach_s) / step_s);
    for (int i = 0; i < 2 * reach_s / step_s; i++) {
        double sample_s = (first + i) * step_s, weight = fmax(0, reach_s - fabs(sample_s - middle_s));
        sum += weight * rp_course_ground_z(course, sample_s);
        weights += weight;
    }
    double here = rp_course_floor_z(course, time_s);
    return rp_clamp(sum / weights, here - 330 / scale, here + 70 / scale);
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

camera camera_at(const rp_course *course, const canvas *c, double time_s)
{
    const rp_speed_map *speeds = &course->speeds;
    point size = canvas_size(c);
    camera view = {.time_s = time_s,
                   .pulse = pulse_at(&course->tempo, time_s),
                   .x = rp_speed_map_x(speeds, time_s),
                   .anchor = {RUNNER_X, size.y / 2 + 165},
                   .zoom = rp_clamp(speeds->speed, SLOWEST_SCROLL, FASTEST_SCROLL) / speeds->speed};
    view.scale = rp_clamp(view.zoom, 0.6, 1);
    view.z = height_at(course, time_s, view.scale);
    view.left_s = rp_speed_map_time_s(speeds, view.x - (RUNNER_X + MARGIN) / view.zoom);
    view.right_s = rp_speed_map_time_s(speeds, view.x + (size.x - RUNNER_X + MARGIN) / view.zoom);
    return view;
}

double camera_life_left(const camera *view, double time_s, double life_s)
{
    return rp_clamp(1 - (view->time_s - time_s) / life_s, 0, 1);
}

point camera_point(const camera *view, double x, double z)
{
    return (point){view->anchor.x + (x - view->x) * view->zoom, view->anchor.y - (z - view->z) * view->scale};
}

point camera_beside(const camera *view, point from, double right, double up)
{
    return (point){from.x + right * view->scale, from.y - up * view->scale};
}
