#include "runtime/private.h"

#include <math.h>

double rp_course_x(const rp_course *course, double time_s)
{
    return rp_speed_map_x(&course->speeds, time_s);
}

static double progress(double from_s, double to_s, double time_s)
{
    return to_s > from_s ? fmin(fmax((time_s - from_s) / (to_s - from_s), 0), 1) : 1;
}

/* When the floor leaves the ground before a rise, and when it reaches the ground after it. */
static double slope_from_s(const rp_piece *rise)
{
    return rp_kind_is_leap(rise->kind) ? rp_us_to_s(rise->close_us) : rise->time_s;
}

static double slope_to_s(const rp_piece *rise)
{
    if (!rp_kind_is_leap(rise->kind))
        return rise->end_s;
    return rp_us_to_s(rp_kind_has_pit(rise->kind) ? rise->until_us : rise->landing_us);
}

double rp_course_ground_z(const rp_course *course, double time_s)
{
    const rp_piece *rise = rp_last_begun(course, &course->rises, rp_us_from_s(time_s));
    if (!rise)
        return 0;
    return progress(slope_from_s(rise), slope_to_s(rise), time_s) < 0.5 ? rise->z : rise->end_z;
}

/* An eased step. A pad's has an arch on top, high enough to clear the ledge halfway. */
double rp_course_floor_z(const rp_course *course, double time_s)
{
    const rp_piece *rise = rp_last_begun(course, &course->rises, rp_us_from_s(time_s));
    if (!rise)
        return 0;
    double u = progress(slope_from_s(rise), slope_to_s(rise), time_s);
    double step = rise->end_z - rise->z;
    double arch = rp_kind_is_leap(rise->kind)
                      ? 0
                      : fabs(step) / 2 + rp_kinds[rise->kind].arc * course->rules.jump_height;
    return rise->z + step * u * u * (3 - 2 * u) + arch * 4 * u * (1 - u);
}

/* The height of a runner on foot, who hops onto an enemy as its window opens. With no run, on the path. */
static double foot_z(const rp_course *course, const rp_run *run, double time_s)
{
    double z = rp_course_floor_z(course, time_s);
    const rp_stretch *stretch = &course->stretches.items[rp_course_stretch_at(course, rp_us_from_s(time_s))];
    if (stretch->footing != RP_FOOTING_BRINK)
        return z;
    const rp_piece *leap = &course->pieces.items[stretch->piece];
    if (!rp_kind_is(leap->kind, RP_JUDGING_BOUNCE) ||
        (run ? rp_run_is_spared(run, stretch->piece) : leap->is_spare))
        return z;
    double u = progress(rp_us_to_s(leap->open_us), leap->time_s, time_s);
    return z + rp_kinds[leap->kind].height * u * (2 - u);
}

/* A parabola from foot to foot, raised to clear a ledge that stands a quarter of the way from either end. */
static double jump_z(const rp_course *course, const rp_run *run, const rp_piece *leap, rp_us takeoff_us,
                     rp_us landing_us, double time_s)
{
    double takeoff_s = rp_us_to_s(takeoff_us), landing_s = rp_us_to_s(landing_us);
    double u = progress(takeoff_s, landing_s, time_s);
    double from_z = foot_z(course, run, takeoff_s), step = foot_z(course, run, landing_s) - from_z;
    double arch = (leap ? rp_kinds[leap->kind].arc : 1) * course->rules.jump_height + fabs(step) / 3;
    return fmax(from_z + step * u + arch * 4 * u * (1 - u), rp_course_floor_z(course, time_s));
}

static const rp_piece *arc_over(const rp_course *course, double time_s)
{
    rp_us time_us = rp_us_from_s(time_s);
    const rp_piece *leap = rp_last_begun(course, &course->arcs, time_us);
    return leap && time_us < leap->landing_us ? leap : NULL;
}

double rp_course_path_z(const rp_course *course, double time_s)
{
    const rp_piece *leap = arc_over(course, time_s);
    return leap ? jump_z(course, NULL, leap, leap->time_us, leap->landing_us, time_s)
                : foot_z(course, NULL, time_s);
}

double rp_run_z(const rp_run *run)
{
    const rp_stance *stance = &run->stance;
    double time_s = rp_us_to_s(stance->now_us);
    if (!stance->jumping)
        return foot_z(run->course, run, time_s);
    const rp_piece *leap = stance->leap == RP_NO_PIECE ? NULL : &run->course->pieces.items[stance->leap];
    return jump_z(run->course, run, leap, stance->takeoff_us, stance->landing_us, time_s);
}

/* A boss's attack leaves the ground as it is, since it may never come. */
static bool is_rise(const rp_piece *piece)
{
    return rp_kind_is(piece->kind, RP_JUDGING_LAUNCH) || (!isnan(piece->height) && !piece->by);
}

/* A pad with no height goes up from the starting ground, and back to it from anywhere else. */
static void add_rise(rp_course *course, size_t index)
{
    rp_piece *rise = &course->pieces.items[index];
    rise->z = rp_course_floor_z(course, rise->time_s);
    double usual_z = rise->z == 0 ? course->rules.jump_height : 0;
    rise->end_z = isnan(rise->height) ? usual_z : rise->height;
    course->rises.items[course->rises.count++] = index;
}

static void place_piece(const rp_course *course, rp_piece *piece)
{
    piece->end_x = piece->end_s > piece->time_s ? rp_course_x(course, piece->end_s) : piece->x;
    if (rp_kind_is_leap(piece->kind) || rp_kinds[piece->kind].layout == RP_LAYOUT_SPAN) {
        piece->near_x = rp_course_x(course, rp_us_to_s(piece->close_us));
        piece->far_x = rp_course_x(course, rp_us_to_s(piece->until_us));
    }
    if (is_rise(piece))
        return;
    bool on_path =
        (rp_kind_takes_action(piece->kind) && !piece->low) || rp_kind_is(piece->kind, RP_JUDGING_COLLECT);
    double (*height)(const rp_course *, double) = on_path ? rp_course_path_z : rp_course_floor_z;
    piece->z = height(course, piece->time_s);
    piece->end_z = height(course, piece->end_s);
    if (piece->high && !arc_over(course, piece->time_s))
        piece->z = piece->end_z = piece->z + course->rules.jump_height;
    if (rp_kind_is(piece->kind, RP_JUDGING_THROW)) {
        piece->target_x = rp_shot_target_x(&course->speeds, piece->time_s, piece->end_s);
        piece->end_z = rp_course_path_z(course, rp_speed_map_time_s(&course->speeds, piece->target_x));
    }
}

void rp_geometry_lay(rp_course *course)
{
    for (size_t i = 0; i < course->pieces.count; i++) {
        if (is_rise(&course->pieces.items[i]))
            add_rise(course, i);
    }
    for (size_t i = 0; i < course->pieces.count; i++) {
        rp_piece *piece = &course->pieces.items[i];
        place_piece(course, piece);
        for (int eighth = 0; eighth <= 8 && rp_kind_flies(piece->kind); eighth++) {
            double z = rp_course_path_z(course, piece->time_s + (piece->end_s - piece->time_s) * eighth / 8);
            course->lowest_z = fmin(course->lowest_z, fmin(z, piece->end_z));
            course->highest_z = fmax(course->highest_z, z);
        }
    }
}

/* The ground can step only where a rise begins, and halfway along its slope. */
static double next_step_s(const rp_course *course, double time_s)
{
    const rp_indices *rises = &course->rises;
    size_t begun = rp_count_begun(course, rises, rp_us_from_s(time_s));
    double next_s = begun < rises->count ? rp_listed(course, rises, begun)->time_s : INFINITY;
    const rp_piece *rise = begun > 0 ? rp_listed(course, rises, begun - 1) : NULL;
    double halfway_s = rise ? (slope_from_s(rise) + slope_to_s(rise)) / 2 : time_s;
    return halfway_s > time_s ? fmin(halfway_s, next_s) : next_s;
}

bool rp_course_next_slab(const rp_course *course, rp_slab *slab, double until_s)
{
    bool found = false;
    double from_s = slab->to_s;
    size_t stretch = rp_course_stretch_at(course, rp_us_from_s(from_s));
    while (from_s < until_s && stretch < course->stretches.count) {
        double end_s = rp_us_to_s(rp_course_stretch_end_us(course, stretch));
        if (end_s <= from_s) {
            stretch++;
            continue;
        }
        double to_s = fmin(fmin(end_s, until_s), next_step_s(course, from_s));
        double z = rp_course_ground_z(course, (from_s + to_s) / 2);
        bool is_pit = course->stretches.items[stretch].is_over_pit;
        if (found && (is_pit || z != slab->z))
            break;
        if (!found)
            slab->from_s = from_s;
        found = !is_pit;
        slab->z = z;
        slab->to_s = from_s = to_s;
    }
    return found;
}

rp_rect rp_piece_pit(const rp_course *course, const rp_piece *piece)
{
    rp_rect pit = {piece->near_x, piece->far_x, course->lowest_z - RP_SOIL_DEPTH,
                   fmin(piece->z, piece->end_z) + rp_kinds[RP_KIND_GAP].lift};
    return pit;
}

rp_rect rp_piece_box(const rp_course *course, const rp_piece *piece)
{
    const rp_kind_row *row = &rp_kinds[piece->kind];
    double height = piece->low ? row->low_height : row->height;
    rp_rect box = {piece->x, piece->x + row->width, piece->z + row->lift, piece->z + row->lift + height};
    switch (row->layout) {
    case RP_LAYOUT_FACING:
        break;
    case RP_LAYOUT_CENTERED:
        box.left = piece->x - row->width / 2;
        box.right = piece->x + row->width / 2;
        break;
    case RP_LAYOUT_ALONG:
        box.right = fmax(box.right, piece->end_x);
        box.bottom = fmin(piece->z, piece->end_z) + row->lift;
        box.top = fmax(piece->z, piece->end_z) + row->lift + height;
        break;
    case RP_LAYOUT_SPAN:
        box.left = piece->near_x;
        box.right = piece->far_x;
        break;
    case RP_LAYOUT_PIT:
        return rp_piece_pit(course, piece);
    case RP_LAYOUT_TARGET:
        box.left = piece->target_x - row->width / 2;
        box.right = piece->target_x + row->width / 2;
        box.bottom = piece->end_z + row->lift;
        box.top = box.bottom + height;
        break;
    }
    return box;
}

double rp_piece_x_at(const rp_course *course, const rp_piece *piece, double time_s)
{
    if (rp_kind_is(piece->kind, RP_JUDGING_THROW))
        return rp_shot_target_x(&course->speeds, piece->time_s,
                                fmin(fmax(time_s, piece->time_s), piece->end_s));
    return piece->x + piece->velocity * (time_s - piece->time_s);
}

double rp_shot_target_x(const rp_speed_map *speeds, double throw_s, double hit_s)
{
    double from_x = rp_speed_map_x(speeds, throw_s);
    return from_x + RP_SHOT_SPEED_FACTOR * (rp_speed_map_x(speeds, hit_s) - from_x);
}
