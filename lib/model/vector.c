/* vector.c - the geometry that is too long to inline. */
#include "model/vector.h"

int rp_vec3_longest_axis(rp_vec3 a)
{
    double x = fabs(a.x), y = fabs(a.y), z = fabs(a.z);
    return x >= y && x >= z ? 0 : y >= z ? 1 : 2;
}

rp_vec3 rp_vec3_perpendicular(rp_vec3 a)
{
    return rp_vec3_unit(rp_vec3_cross(a, rp_vec3_axis((rp_vec3_longest_axis(a) + 1) % 3)));
}

rp_vec3 rp_vec3_up(rp_up up)
{
    return rp_vec3_axis(up == RP_UP_Y ? 1 : 2);
}

rp_quat rp_quat_multiply(rp_quat a, rp_quat b)
{
    return (rp_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

rp_quat rp_quat_inverse(rp_quat q)
{
    return (rp_quat){-q.x, -q.y, -q.z, q.w};
}

rp_quat rp_quat_unit(rp_quat q)
{
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return length > 0 ? (rp_quat){q.x / length, q.y / length, q.z / length, q.w / length} : RP_QUAT_IDENTITY;
}

rp_quat rp_quat_of(const double xyzw[4])
{
    return rp_quat_unit((rp_quat){xyzw[0], xyzw[1], xyzw[2], xyzw[3]});
}

rp_quat rp_quat_from_turn(rp_vec3 turn_rad)
{
    double half = rp_vec3_length(turn_rad) / 2;
    rp_vec3 axis = rp_vec3_scale(rp_vec3_unit(turn_rad), sin(half));
    return (rp_quat){axis.x, axis.y, axis.z, cos(half)};
}

rp_quat rp_quat_slerp(rp_quat a, rp_quat b, double t)
{
    rp_quat step = rp_quat_multiply(b, rp_quat_inverse(a));
    rp_vec3 axis = rp_vec3_scale((rp_vec3){step.x, step.y, step.z}, step.w < 0 ? -1 : 1);
    double angle = 2 * atan2(rp_vec3_length(axis), fabs(step.w));
    return rp_quat_unit(rp_quat_multiply(rp_quat_from_turn(rp_vec3_scale(rp_vec3_unit(axis), angle * t)), a));
}

rp_vec3 rp_quat_rotate(rp_quat q, rp_vec3 a)
{
    rp_vec3 axis = {q.x, q.y, q.z};
    rp_vec3 twice = rp_vec3_scale(rp_vec3_cross(axis, a), 2);
    return rp_vec3_add(rp_vec3_add_scaled(a, twice, q.w), rp_vec3_cross(axis, twice));
}

rp_mat3 rp_mat3_diagonal(rp_vec3 diagonal)
{
    return (rp_mat3){{{diagonal.x, 0, 0}, {0, diagonal.y, 0}, {0, 0, diagonal.z}}};
}

rp_mat3 rp_mat3_from_quat(rp_quat q)
{
    return (rp_mat3){{
        {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y - q.z * q.w), 2 * (q.x * q.z + q.y * q.w)},
        {2 * (q.x * q.y + q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - q.x * q.w)},
        {2 * (q.x * q.z - q.y * q.w), 2 * (q.y * q.z + q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)},
    }};
}

rp_mat3 rp_mat3_add(rp_mat3 a, rp_mat3 b)
{
    for (int i = 0; i < 3; i++)
        a.row[i] = rp_vec3_add(a.row[i], b.row[i]);
    return a;
}

rp_mat3 rp_mat3_scale(rp_mat3 m, double factor)
{
    for (int i = 0; i < 3; i++)
        m.row[i] = rp_vec3_scale(m.row[i], factor);
    return m;
}

rp_mat3 rp_mat3_multiply(rp_mat3 a, rp_mat3 b)
{
    for (int i = 0; i < 3; i++)
        a.row[i] = rp_vec3_blend(b.row[0], b.row[1], b.row[2], a.row[i]);
    return a;
}

rp_mat3 rp_mat3_transpose(rp_mat3 m)
{
    const rp_vec3 *r = m.row;
    return (rp_mat3){{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};
}

double rp_mat3_determinant(rp_mat3 m)
{
    return rp_vec3_dot(m.row[0], rp_vec3_cross(m.row[1], m.row[2]));
}

rp_mat3 rp_mat3_inverse(rp_mat3 m)
{
    const rp_vec3 *r = m.row;
    rp_mat3 cofactors = {{rp_vec3_cross(r[1], r[2]), rp_vec3_cross(r[2], r[0]), rp_vec3_cross(r[0], r[1])}};
    double factor = 1 / rp_mat3_determinant(m);
    return rp_mat3_scale(rp_mat3_transpose(cofactors), isfinite(factor) ? factor : 0);
}

rp_vec3 rp_affine_apply(rp_affine map, rp_vec3 point)
{
    return rp_vec3_add(rp_mat3_apply(map.linear, point), map.offset);
}

rp_affine rp_affine_compose(rp_affine outer, rp_affine inner)
{
    return (rp_affine){rp_mat3_multiply(outer.linear, inner.linear), rp_affine_apply(outer, inner.offset)};
}

rp_affine rp_affine_inverse(rp_affine map)
{
    rp_mat3 back = rp_mat3_inverse(map.linear);
    return (rp_affine){back, rp_vec3_scale(rp_mat3_apply(back, map.offset), -1)};
}

rp_affine rp_affine_from_trs(rp_trs trs)
{
    return (rp_affine){rp_mat3_multiply(rp_mat3_from_quat(trs.rotation), rp_mat3_diagonal(trs.scale)),
                       trs.translation};
}

/* Each row is the answer times one of its own parts; the one for the largest part is the most exact. */
static rp_quat quat_from_axes(rp_vec3 x, rp_vec3 y, rp_vec3 z)
{
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    return rp_quat_of(rows[best]);
}

rp_trs rp_trs_from_affine(rp_affine map)
{
    rp_mat3 columns = rp_mat3_transpose(map.linear);
    const rp_vec3 *axes = columns.row;
    double sign = rp_mat3_determinant(map.linear) < 0 ? -1 : 1;
    return (rp_trs){map.offset,
                    quat_from_axes(rp_vec3_scale(rp_vec3_unit(axes[0]), sign), rp_vec3_unit(axes[1]),
                                   rp_vec3_unit(axes[2])),
                    {sign * rp_vec3_length(axes[0]), rp_vec3_length(axes[1]), rp_vec3_length(axes[2])}};
}

rp_affine rp_affine_upright(rp_up from, rp_up to, double scale)
{
    rp_mat3 y_to_z = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
    rp_mat3 turn = from == to ? RP_MAT3_IDENTITY : to == RP_UP_Z ? y_to_z : rp_mat3_transpose(y_to_z);
    return (rp_affine){.linear = rp_mat3_scale(turn, scale)};
}

rp_vec3 rp_transform_apply(rp_transform pose, rp_vec3 point)
{
    return rp_vec3_add(pose.position, rp_quat_rotate(pose.rotation, point));
}

rp_vec3 rp_transform_undo(rp_transform pose, rp_vec3 point)
{
    return rp_quat_rotate(rp_quat_inverse(pose.rotation), rp_vec3_sub(point, pose.position));
}

rp_box rp_box_around(const rp_vec3 *points, size_t count)
{
    rp_box box = RP_BOX_EMPTY;
    for (size_t i = 0; i < count; i++)
        box = rp_box_include(box, points[i]);
    return box;
}

/* How far from a to b the segment comes nearest to p, from 0 to 1. */
static double segment_nearest(rp_vec3 a, rp_vec3 b, rp_vec3 p)
{
    rp_vec3 along = rp_vec3_sub(b, a);
    double reach = rp_vec3_dot(rp_vec3_sub(p, a), along), whole = rp_vec3_dot(along, along);
    return reach <= 0 ? 0 : reach >= whole ? 1 : reach / whole;
}

rp_vec3 rp_triangle_nearest(rp_vec3 a, rp_vec3 b, rp_vec3 c, rp_vec3 p)
{
    rp_vec3 ab = rp_vec3_sub(b, a), ac = rp_vec3_sub(c, a), ap = rp_vec3_sub(p, a);
    rp_vec3 normal = rp_vec3_cross(ab, ac);
    double whole = rp_vec3_dot(normal, normal);
    double of_b = rp_vec3_dot(rp_vec3_cross(ap, ac), normal),
           of_c = rp_vec3_dot(rp_vec3_cross(ab, ap), normal);
    if (whole > 0 && of_b >= 0 && of_c >= 0 && of_b + of_c <= whole)
        return (rp_vec3){(whole - of_b - of_c) / whole, of_b / whole, of_c / whole};

    double s = segment_nearest(a, b, p), t = segment_nearest(b, c, p), u = segment_nearest(c, a, p);
    const rp_vec3 on_edge[3] = {{1 - s, s, 0}, {0, 1 - t, t}, {u, 0, 1 - u}};
    rp_vec3 best = on_edge[0];
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double distance = rp_vec3_distance_squared(rp_vec3_blend(a, b, c, on_edge[i]), p);
        if (distance < least) {
            least = distance;
            best = on_edge[i];
        }
    }
    return best;
}
