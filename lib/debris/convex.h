/* convex.h - how far apart two convex shapes are, each known only by its points. */
#ifndef RP_DEBRIS_CONVEX_H
#define RP_DEBRIS_CONVEX_H

#include "model/vector.h"

enum { RP_CONVEX_MAX_POINTS = 32 };

typedef struct rp_convex {
    rp_vec3 points[RP_CONVEX_MAX_POINTS];
    size_t count;
} rp_convex;

typedef struct rp_separation {
    rp_vec3 normal;     /* from b towards a */
    double width;       /* along the normal; negative if they overlap */
    rp_vec3 on_a, on_b; /* where they are closest */
} rp_separation;

/* Takes all of the points, which lie around the origin, or the outermost if they are too many. */
void rp_convex_from_points(rp_convex *out, const rp_vec3 *points, size_t count);
/* The room between the shapes along a unit normal from b to a: never more than their distance. */
double rp_convex_room(const rp_convex *a, const rp_convex *b, rp_vec3 normal);
/* Improves on a guess at the normal. The answer is exact if the guess has `margin` of room; for shapes that
 * touch or overlap, calls in turn close in on it. */
rp_separation rp_convex_gap(const rp_convex *a, const rp_convex *b, rp_vec3 normal, double margin);

#endif
