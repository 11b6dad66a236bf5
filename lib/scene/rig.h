/* rig.h - where a boss stands, how its joints move with the beat, and how what it loses flies off. */
#ifndef RP_SCENE_RIG_H
#define RP_SCENE_RIG_H

#include "scene/show.h"

static inline rp_show_point rp_point_plus(rp_show_point a, rp_show_point b, float factor)
{
    return (rp_show_point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline float rp_point_dot(rp_show_point a, rp_show_point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rp_show_point rp_point_cross(rp_show_point a, rp_show_point b)
{
    return (rp_show_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Without its offset. */
static inline rp_show_point rp_map_turn(const rp_show_map *map, rp_show_point p)
{
    rp_show_point sum = rp_point_plus((rp_show_point){0, 0, 0}, map->axes[0], p.x);
    return rp_point_plus(rp_point_plus(sum, map->axes[1], p.y), map->axes[2], p.z);
}

static inline rp_show_point rp_map_apply(const rp_show_map *map, rp_show_point p)
{
    return rp_point_plus(map->offset, rp_map_turn(map, p), 1);
}

rp_show_point rp_turn_apply(rp_show_turn turn, rp_show_point p);

/* A moment of a boss's animation. */
typedef struct rp_rig_phase {
    double shares[RP_LOOP_COUNT]; /* of the way round each loop */
    double moving;                /* how much the loop for moving counts, from 0 to 1 */
} rp_rig_phase;

/* Along the level, and up. One that lasts backs away, so many beats ahead of the runner. */
rp_xy rp_boss_feet(const rp_show_boss *boss, const rp_course *course, double time_s);
rp_show_turn rp_boss_heading(const rp_show_boss *boss);
/* Each loop starts on a beat. */
rp_rig_phase rp_boss_phase(const rp_show_boss *boss, const rp_course *course, double time_s);

/* In the body's axes. */
rp_show_placing rp_rig_placing(const rp_show_rig *rig, rp_rig_phase phase, size_t joint);
/* Takes what follows the joint from where it is at rest to where it is now. */
rp_show_map rp_rig_move(const rp_show_rig *rig, rp_rig_phase phase, size_t joint);

/* Where the pivot of a fall is, in the body's axes, when it leaves from this phase. */
rp_show_point rp_fall_pivot(const rp_show_fall *fall, const rp_show_rig *rig, rp_rig_phase phase);
/* Its pose about that pivot, so long after. It keeps the shape that it had, and drifts from where the phase
 * had it onto its flight, which was baked for the body at rest. */
rp_show_pose rp_fall_pose(const rp_show_fall *fall, const rp_show_rig *rig, rp_rig_phase phase, double age_s);

#endif
