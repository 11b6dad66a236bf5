/* geometry.h - where the ground and the pieces are, for drawing. No result depends on any of it. */
#ifndef RP_RUNTIME_GEOMETRY_H
#define RP_RUNTIME_GEOMETRY_H

#include "runtime/course.h"

#define RP_SOIL_DEPTH 120      /* of the ground, below the lowest point of the path */
#define RP_SHOT_SPEED_FACTOR 2 /* of the runner's speed */

/* Where the runner is. */
double rp_course_x(const rp_course *course, double time_s);
/* The height of the ground, which steps to a new height halfway through the pit or flight that leads there.
 */
double rp_course_ground_z(const rp_course *course, double time_s);
/* The same with no steps: it follows a pad's curve, and slopes under a leap. */
double rp_course_floor_z(const rp_course *course, double time_s);
/* The height of a runner who takes every leap on time. */
double rp_course_path_z(const rp_course *course, double time_s);

/* Level ground, as long as it goes on. */
typedef struct rp_slab {
    double from_s, to_s, z;
} rp_slab;

/* Replaces *slab with the next after its to_s, cut off at `until_s`. False if there is none. Set to_s to
 * begin. */
bool rp_course_next_slab(const rp_course *course, rp_slab *slab, double until_s);

typedef struct rp_rect {
    double left, right, bottom, top;
} rp_rect;

/* What the runner meets: a block, the length of a hold, a gap's pit, a slide's bar, a shot's target, or a
 * trigger. A piece that moves is there at its own time. */
rp_rect rp_piece_box(const rp_course *course, const rp_piece *piece);
/* The pit of a kind that has one. */
rp_rect rp_piece_pit(const rp_course *course, const rp_piece *piece);
/* Where a block is, moving or not; or a shot's projectile, between its throw and its hit. */
double rp_piece_x_at(const rp_course *course, const rp_piece *piece, double time_s);
/* Where the target of a shot stands. */
double rp_shot_target_x(const rp_speed_map *speeds, double throw_s, double hit_s);

#endif
