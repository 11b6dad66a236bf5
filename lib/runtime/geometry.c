#include "runtime/geometry.h"

#include <math.h>

double rp_course_x(const rp_course *course, double time_s)
{
    return rp_speed_map_x(&course->speeds, time_s);
}

/* How many of the listed pieces have begun. */
static size_t count_begun(const rp_course *course, const rp_indices *list, double time_s)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (course->pieces.items[list->items[middle]].time_s <= time_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The last of them, or NULL. */
static const rp_piece *latest(const rp_course *course, const rp_indices *list, double time_s)
{
    size_t begun = count_begun(course, list, time_s);
    return begun > 0 ? &course->pieces.items[list->items[begun - 1]] : NULL;
}

static double progress(double from_s, double to_s, double time_s)
{
    return to_s > from_s ? fmin(fmax((time_s - from_s) / (to_s - from_s), 0), 1) : 1;
}

double rp_course_ground_z(const rp_course *course, double time_s)
{
    const rp_piece *pad = latest(course, &course->pads, time_s);
    if (!pad)
        return 0;
    return progress(pad->time_s, pad->end_s, time_s) < 0.5 ? pad->z : pad->end_z;
}

/* An eased step with an arch on top, high enough to clear the ledge halfway. */
double rp_course_floor_z(const rp_course *course, double time_s)
{
    const rp_piece *pad = latest(course, &course->pads, time_s);
    if (!pad)
        return 0;
    double u = progress(pad->time_s, pad->end_s, time_s);
    double rise = pad->end_z - pad->z;
    double arch = fabs(rise) / 2 + course->rules.jump_height / 2;
    return pad->z + rise * u * u * (3 - 2 * u) + arch * 4 * u * (1 - u);
}

double rp_course_jump_z(const rp_course *course, double takeoff_s, double landing_s, double time_s)
{
    double u = progress(takeoff_s, landing_s, time_s);
    return course->rules.jump_height * 4 * u * (1 - u);
}

double rp_course_path_z(const rp_course *course, double time_s)
{
    const rp_piece *gap = latest(course, &course->gaps, time_s);
    double jump_z = gap ? rp_course_jump_z(course, gap->time_s, gap->end_s, time_s) : 0;
    return rp_course_floor_z(course, time_s) + jump_z;
}

/* The ground can step only where a pad takes off, and halfway through its flight. */
static double next_step_s(const rp_course *course, double time_s)
{
    const rp_indices *pads = &course->pads;
    size_t begun = count_begun(course, pads, time_s);
    double next_s = begun < pads->count ? course->pieces.items[pads->items[begun]].time_s : INFINITY;
    const rp_piece *pad = latest(course, pads, time_s);
    double halfway_s = pad ? (pad->time_s + pad->end_s) / 2 : time_s;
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
        bool is_pit = course->stretches.items[stretch].footing == RP_FOOTING_PIT;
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
    case RP_LAYOUT_PIT:
        box.left = piece->near_x;
        box.right = piece->far_x;
        box.bottom = course->lowest_z - RP_SOIL_DEPTH;
        break;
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
