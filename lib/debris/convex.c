/* convex.c - the distance algorithm of Gilbert, Johnson and Keerthi. It only works on shapes that are apart,
 * so shapes that touch are first drawn apart along the normal that they had before. */
#include "debris/convex.h"

enum { MOST_ROUNDS = 20 };

/* A point of a less a point of b. */
typedef struct corner {
    rp_vec3 at;
    size_t of_a, of_b;
} corner;

/* The triangle of differences that is nearest to the origin so far. Corners may repeat. */
typedef struct simplex {
    corner corners[3];
    rp_vec3 weights, nearest;
} simplex;

static size_t furthest(const rp_vec3 *points, size_t count, rp_vec3 direction)
{
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double reach = rp_vec3_dot(points[i], direction);
        best = reach > most ? i : best;
        most = reach > most ? reach : most;
    }
    return best;
}

void rp_convex_from_points(rp_convex *out, const rp_vec3 *points, size_t count)
{
    const double golden_angle = M_PI * (3 - sqrt(5));
    size_t chosen[RP_CONVEX_MAX_POINTS];
    out->count = 0;
    for (size_t i = 0; i < count && i < RP_CONVEX_MAX_POINTS; i++) {
        double z = 1 - (2 * (double)i + 1) / RP_CONVEX_MAX_POINTS, across = sqrt(1 - z * z);
        rp_vec3 direction = {across * cos(golden_angle * (double)i), across * sin(golden_angle * (double)i),
                             z};
        size_t point = count > RP_CONVEX_MAX_POINTS ? furthest(points, count, direction) : i, seen = 0;
        while (seen < out->count && chosen[seen] != point)
            seen++;
        if (seen == out->count) {
            chosen[seen] = point;
            out->points[out->count++] = points[point];
        }
    }
}

/* The difference that lies least far along a direction. */
static corner lowest(const rp_convex *a, const rp_convex *b, rp_vec3 direction)
{
    size_t of_a = furthest(a->points, a->count, rp_vec3_scale(direction, -1));
    size_t of_b = furthest(b->points, b->count, direction);
    return (corner){rp_vec3_sub(a->points[of_a], b->points[of_b]), of_a, of_b};
}

double rp_convex_room(const rp_convex *a, const rp_convex *b, rp_vec3 normal)
{
    return rp_vec3_dot(lowest(a, b, normal).at, normal);
}

static simplex make_simplex(corner a, corner b, corner c)
{
    rp_vec3 weights = rp_triangle_nearest(a.at, b.at, c.at, (rp_vec3){0, 0, 0});
    return (simplex){{a, b, c}, weights, rp_vec3_blend(a.at, b.at, c.at, weights)};
}

/* Puts a corner in the place of the one that helps least. False if that comes no nearer. */
static bool improve(simplex *s, corner added)
{
    const simplex old = *s;
    const double weights[3] = {old.weights.x, old.weights.y, old.weights.z};
    int idle = weights[0] == 0 ? 0 : weights[1] == 0 ? 1 : weights[2] == 0 ? 2 : -1;
    bool improved = false;
    for (int i = 0; i < 3; i++) {
        if (idle >= 0 && i != idle)
            continue;
        simplex tried = make_simplex(old.corners[(i + 1) % 3], old.corners[(i + 2) % 3], added);
        if (rp_vec3_dot(tried.nearest, tried.nearest) < rp_vec3_dot(s->nearest, s->nearest)) {
            *s = tried;
            improved = true;
        }
    }
    return improved;
}

rp_separation rp_convex_gap(const rp_convex *a, const rp_convex *b, rp_vec3 normal, double margin)
{
    corner first = lowest(a, b, normal);
    rp_vec3 apart = rp_vec3_scale(normal, fmax(0, margin - rp_vec3_dot(first.at, normal)));
    first.at = rp_vec3_add(first.at, apart);
    simplex s = {{first, first, first}, {1, 0, 0}, first.at};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        corner next = lowest(a, b, s.nearest);
        next.at = rp_vec3_add(next.at, apart);
        if (rp_vec3_dot(next.at, s.nearest) >= (1 - 1e-3) * rp_vec3_dot(s.nearest, s.nearest) ||
            !improve(&s, next))
            break;
    }
    const corner *c = s.corners;
    rp_separation gap = {
        .normal = rp_vec3_length(s.nearest) > margin / 2 ? rp_vec3_unit(s.nearest) : normal,
        .on_a = rp_vec3_blend(a->points[c[0].of_a], a->points[c[1].of_a], a->points[c[2].of_a], s.weights),
        .on_b = rp_vec3_blend(b->points[c[0].of_b], b->points[c[1].of_b], b->points[c[2].of_b], s.weights),
    };
    gap.width = rp_vec3_dot(rp_vec3_sub(gap.on_a, gap.on_b), gap.normal);
    return gap;
}
