#include "scene/rig.h"

#include "runtime/geometry.h"

#include <math.h>

#define CHANGE_S 0.25 /* from one loop to the other */
#define DRIFT_S 0.5

typedef rp_show_point point;
typedef rp_show_turn turn;

static const point NOWHERE = {0, 0, 0};

point rp_turn_apply(turn t, point p)
{
    point axis = {t.x, t.y, t.z}, once = rp_point_cross(axis, p);
    return rp_point_plus(rp_point_plus(p, once, 2 * t.w), rp_point_cross(axis, once), 2);
}

/* The turn b, then a. */
static turn after(turn a, turn b)
{
    point u = {a.x, a.y, a.z}, v = {b.x, b.y, b.z};
    point axis = rp_point_plus(rp_point_plus(rp_point_cross(u, v), v, a.w), u, b.w);
    return (turn){axis.x, axis.y, axis.z, a.w * b.w - rp_point_dot(u, v)};
}

static turn undone(turn t)
{
    return (turn){-t.x, -t.y, -t.z, t.w};
}

static point point_between(point a, point b, float t)
{
    return rp_point_plus(a, rp_point_plus(b, a, -1), t);
}

static turn turn_between(turn a, turn b, float t)
{
    float same = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    float from = 1 - t, to = copysignf(t, same), length = sqrtf(from * from + to * to + 2 * from * to * same);
    from /= length;
    to /= length;
    return (turn){from * a.x + to * b.x, from * a.y + to * b.y, from * a.z + to * b.z, from * a.w + to * b.w};
}

static rp_show_pose pose_between(rp_show_pose a, rp_show_pose b, float t)
{
    return (rp_show_pose){point_between(a.at, b.at, t), turn_between(a.turn, b.turn, t)};
}

static rp_show_placing placing_between(rp_show_placing a, rp_show_placing b, float t)
{
    return (rp_show_placing){pose_between(a.pose, b.pose, t), point_between(a.scale, b.scale, t)};
}

rp_xy rp_boss_feet(const rp_show_boss *boss, const rp_course *course, double time_s)
{
    const rp_piece *piece = &course->pieces.items[boss->piece];
    double there_s =
        rp_tempo_after_s(&course->tempo, rp_within(time_s, piece->time_s, piece->end_s), boss->lead_beats);
    return (rp_xy){rp_course_x(course, there_s), rp_course_floor_z(course, there_s)};
}

turn rp_boss_heading(const rp_show_boss *boss)
{
    double half_turn = boss->heading_degrees * M_PI / 360;
    return (turn){0, 0, (float)sin(half_turn), (float)cos(half_turn)};
}

rp_rig_phase rp_boss_phase(const rp_show_boss *boss, const rp_course *course, double time_s)
{
    const rp_piece *piece = &course->pieces.items[boss->piece];
    const rp_tempo_map *tempo = &course->tempo;
    double beat = tempo->count > 0 ? rp_tempo_beat(tempo, time_s) : time_s / RP_BEAT_WITHOUT_TEMPO_S;
    rp_rig_phase phase = {
        .moving = rp_within(fmin(time_s - piece->time_s, piece->end_s - time_s) / CHANGE_S, 0, 1)};
    for (int i = 0; i < RP_LOOP_COUNT; i++) {
        double loops = (beat - boss->first_beat) / boss->loop_beats[i];
        phase.shares[i] = loops - floor(loops);
    }
    return phase;
}

static rp_show_placing placing_in(const rp_show_rig *rig, rp_rig_phase phase, int loop, size_t joint)
{
    const rp_show_placing *frames = rig->loops[loop].placings.items + joint;
    size_t stride = rig->joints.count, count = rig->loops[loop].placings.count / stride;
    double place = phase.shares[loop] * (double)count;
    size_t frame = (size_t)place;
    return placing_between(frames[frame % count * stride], frames[(frame + 1) % count * stride],
                           (float)(place - floor(place)));
}

rp_show_placing rp_rig_placing(const rp_show_rig *rig, rp_rig_phase phase, size_t joint)
{
    return placing_between(placing_in(rig, phase, RP_LOOP_STANDING, joint),
                           placing_in(rig, phase, RP_LOOP_MOVING, joint), (float)phase.moving);
}

static point placed(const rp_show_placing *placing, point p)
{
    point scale = placing->scale;
    return rp_turn_apply(placing->pose.turn, (point){p.x * scale.x, p.y * scale.y, p.z * scale.z});
}

rp_show_map rp_rig_move(const rp_show_rig *rig, rp_rig_phase phase, size_t joint)
{
    rp_show_placing now = rp_rig_placing(rig, phase, joint);
    const rp_show_map *unbind = &rig->joints.items[joint].unbind;
    rp_show_map move = {.offset = rp_point_plus(now.pose.at, placed(&now, unbind->offset), 1)};
    for (int i = 0; i < 3; i++)
        move.axes[i] = placed(&now, unbind->axes[i]);
    return move;
}

point rp_fall_pivot(const rp_show_fall *fall, const rp_show_rig *rig, rp_rig_phase phase)
{
    rp_show_map move = rp_rig_move(rig, phase, fall->joint);
    return rp_map_apply(&move, fall->pivot);
}

/* After its last pose it stays there. */
rp_show_pose rp_fall_pose(const rp_show_fall *fall, const rp_show_rig *rig, rp_rig_phase phase, double age_s)
{
    const rp_show_pose *poses = fall->flight.poses.items;
    double last = (double)(fall->flight.poses.count - 1),
           place = rp_within(age_s * fall->flight.fps, 0, last);
    rp_show_pose pose =
        pose_between(poses[(size_t)place], poses[(size_t)ceil(place)], (float)(place - floor(place)));
    float share = last > 0 ? (float)rp_within(age_s / DRIFT_S, 0, 1) : 0;
    share *= share * (3 - 2 * share);

    point astray = rp_point_plus(rp_fall_pivot(fall, rig, phase), fall->pivot, -1);
    turn to_rest =
        after(rig->joints.items[fall->joint].rest, undone(rp_rig_placing(rig, phase, fall->joint).pose.turn));
    pose.at = rp_point_plus(pose.at, point_between(rp_turn_apply(poses[0].turn, astray), NOWHERE, share), 1);
    pose.turn = after(pose.turn, turn_between((turn){0, 0, 0, 1}, to_rest, share));
    return pose;
}
