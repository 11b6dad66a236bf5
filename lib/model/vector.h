/* vector.h - points, rotations, boxes and affine maps, all passed by value. */
#ifndef RP_MODEL_VECTOR_H
#define RP_MODEL_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct rp_vec2 {
    double x, y;
} rp_vec2;

typedef struct rp_vec3 {
    double x, y, z;
} rp_vec3;

/* A rotation of unit length, in glTF's order. */
typedef struct rp_quat {
    double x, y, z, w;
} rp_quat;

typedef struct rp_mat3 {
    rp_vec3 row[3];
} rp_mat3;

/* Maps p to linear * p + offset. */
typedef struct rp_affine {
    rp_mat3 linear;
    rp_vec3 offset;
} rp_affine;

/* Turns, then moves. */
typedef struct rp_transform {
    rp_vec3 position;
    rp_quat rotation;
} rp_transform;

/* Scales, turns, then moves, as a node of a scene does. */
typedef struct rp_trs {
    rp_vec3 translation;
    rp_quat rotation;
    rp_vec3 scale;
} rp_trs;

/* Sides along the axes. Empty when low exceeds high. */
typedef struct rp_box {
    rp_vec3 low, high;
} rp_box;

/* Levels have Z up; glTF, and most OBJ files, have Y up. */
typedef enum rp_up { RP_UP_Z, RP_UP_Y } rp_up;

/* A unit vector with which the edges and faces of real models do not line up. */
#define RP_VEC3_SKEW ((rp_vec3){0.5390241877310413, 0.3172914402877761, 0.7802429538574})
#define RP_QUAT_IDENTITY ((rp_quat){0, 0, 0, 1})
#define RP_MAT3_IDENTITY ((rp_mat3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})
#define RP_AFFINE_IDENTITY ((rp_affine){RP_MAT3_IDENTITY, {0, 0, 0}})
#define RP_TRS_IDENTITY ((rp_trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define RP_BOX_EMPTY ((rp_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline rp_vec3 rp_vec3_of(const double xyz[3])
{
    return (rp_vec3){xyz[0], xyz[1], xyz[2]};
}

static inline rp_vec3 rp_vec3_add(rp_vec3 a, rp_vec3 b)
{
    return (rp_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rp_vec3 rp_vec3_sub(rp_vec3 a, rp_vec3 b)
{
    return (rp_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rp_vec3 rp_vec3_scale(rp_vec3 a, double factor)
{
    return (rp_vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
static inline rp_vec3 rp_vec3_add_scaled(rp_vec3 a, rp_vec3 b, double factor)
{
    return rp_vec3_add(a, rp_vec3_scale(b, factor));
}

/* a at 0, b at 1. */
static inline rp_vec3 rp_vec3_lerp(rp_vec3 a, rp_vec3 b, double t)
{
    return rp_vec3_add_scaled(a, rp_vec3_sub(b, a), t);
}

static inline double rp_vec3_dot(rp_vec3 a, rp_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rp_vec3 rp_vec3_cross(rp_vec3 a, rp_vec3 b)
{
    return (rp_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double rp_vec3_length(rp_vec3 a)
{
    return sqrt(rp_vec3_dot(a, a));
}

static inline double rp_vec3_distance_squared(rp_vec3 a, rp_vec3 b)
{
    rp_vec3 between = rp_vec3_sub(a, b);
    return rp_vec3_dot(between, between);
}

/* Zero stays zero. */
static inline rp_vec3 rp_vec3_unit(rp_vec3 a)
{
    double length = rp_vec3_length(a);
    return length > 0 ? rp_vec3_scale(a, 1 / length) : (rp_vec3){0, 0, 0};
}

static inline rp_vec3 rp_vec3_min(rp_vec3 a, rp_vec3 b)
{
    return (rp_vec3){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static inline rp_vec3 rp_vec3_max(rp_vec3 a, rp_vec3 b)
{
    return (rp_vec3){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

/* Axes 0, 1 and 2 are x, y and z. */
static inline double rp_vec3_at(rp_vec3 a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline rp_vec3 rp_vec3_axis(int axis)
{
    return (rp_vec3){axis == 0, axis == 1, axis == 2};
}

/* True when no coordinate is NaN or further than limit from 0. */
static inline bool rp_vec3_within(rp_vec3 a, double limit)
{
    return fabs(a.x) <= limit && fabs(a.y) <= limit && fabs(a.z) <= limit;
}

/* The axis along which a reaches furthest, in either sense. */
int rp_vec3_longest_axis(rp_vec3 a);
/* A unit vector at right angles to a, which is not zero. */
rp_vec3 rp_vec3_perpendicular(rp_vec3 a);
/* The unit vector that points up. */
rp_vec3 rp_vec3_up(rp_up up);

/* The rotation b, then a. */
rp_quat rp_quat_multiply(rp_quat a, rp_quat b);
rp_quat rp_quat_inverse(rp_quat q);
/* Zero becomes the identity. */
rp_quat rp_quat_unit(rp_quat q);
/* Made of unit length. */
rp_quat rp_quat_of(const double xyzw[4]);
/* A turn about the vector's direction by its length in radians. */
rp_quat rp_quat_from_turn(rp_vec3 turn_rad);
/* a at 0, b at 1, at an even pace by the shorter way round. */
rp_quat rp_quat_slerp(rp_quat a, rp_quat b, double t);
rp_vec3 rp_quat_rotate(rp_quat q, rp_vec3 a);

static inline rp_vec3 rp_mat3_apply(rp_mat3 m, rp_vec3 a)
{
    return (rp_vec3){rp_vec3_dot(m.row[0], a), rp_vec3_dot(m.row[1], a), rp_vec3_dot(m.row[2], a)};
}

rp_mat3 rp_mat3_diagonal(rp_vec3 diagonal);
rp_mat3 rp_mat3_from_quat(rp_quat q);
rp_mat3 rp_mat3_add(rp_mat3 a, rp_mat3 b);
rp_mat3 rp_mat3_scale(rp_mat3 m, double factor);
rp_mat3 rp_mat3_multiply(rp_mat3 a, rp_mat3 b);
rp_mat3 rp_mat3_transpose(rp_mat3 m);
double rp_mat3_determinant(rp_mat3 m);
/* All zeros for a matrix that has no inverse. */
rp_mat3 rp_mat3_inverse(rp_mat3 m);

rp_vec3 rp_affine_apply(rp_affine map, rp_vec3 point);
/* The map inner, then outer. */
rp_affine rp_affine_compose(rp_affine outer, rp_affine inner);
/* All zeros for a map that has no inverse. */
rp_affine rp_affine_inverse(rp_affine map);
rp_affine rp_affine_from_trs(rp_trs trs);
/* Any shear is lost. */
rp_trs rp_trs_from_affine(rp_affine map);
/* Stands things upright in other axes and scales them; X stays X. From glTF to a level:
 * rp_affine_upright(RP_UP_Y, RP_UP_Z, units_per_metre). */
rp_affine rp_affine_upright(rp_up from, rp_up to, double scale);

rp_vec3 rp_transform_apply(rp_transform pose, rp_vec3 point);
/* The point that rp_transform_apply takes to the given one. */
rp_vec3 rp_transform_undo(rp_transform pose, rp_vec3 point);

rp_box rp_box_around(const rp_vec3 *points, size_t count);

static inline rp_box rp_box_include(rp_box box, rp_vec3 point)
{
    return (rp_box){rp_vec3_min(box.low, point), rp_vec3_max(box.high, point)};
}

static inline rp_box rp_box_union(rp_box a, rp_box b)
{
    return (rp_box){rp_vec3_min(a.low, b.low), rp_vec3_max(a.high, b.high)};
}

static inline rp_box rp_box_grow(rp_box box, double margin)
{
    rp_vec3 step = {margin, margin, margin};
    return (rp_box){rp_vec3_sub(box.low, step), rp_vec3_add(box.high, step)};
}

static inline rp_vec3 rp_box_size(rp_box box)
{
    return rp_vec3_sub(box.high, box.low);
}

static inline double rp_box_diagonal(rp_box box)
{
    return rp_vec3_length(rp_box_size(box));
}

static inline rp_vec3 rp_box_centre(rp_box box)
{
    return rp_vec3_scale(rp_vec3_add(box.low, box.high), 0.5);
}

/* Corners count from 0 to 7; bits 0, 1 and 2 choose the high side in x, y and z. */
static inline rp_vec3 rp_box_corner(rp_box box, int corner)
{
    return (rp_vec3){corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                     corner & 4 ? box.high.z : box.low.z};
}

/* Touching counts. */
static inline bool rp_box_overlaps(rp_box a, rp_box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/* 0 for a point inside. */
static inline double rp_box_distance_squared(rp_box box, rp_vec3 point)
{
    return rp_vec3_distance_squared(point, rp_vec3_max(box.low, rp_vec3_min(box.high, point)));
}

/* The weights of corners a, b and c, as x, y and z, that give the triangle's point nearest to p. */
rp_vec3 rp_triangle_nearest(rp_vec3 a, rp_vec3 b, rp_vec3 c, rp_vec3 p);

/* The sum of a, b and c, weighted by x, y and z. */
static inline rp_vec3 rp_vec3_blend(rp_vec3 a, rp_vec3 b, rp_vec3 c, rp_vec3 weights)
{
    return rp_vec3_add_scaled(rp_vec3_add_scaled(rp_vec3_scale(a, weights.x), b, weights.y), c, weights.z);
}

#endif
