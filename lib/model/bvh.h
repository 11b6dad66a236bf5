/* bvh.h - ray and nearest-point queries on a mesh, open or closed, in logarithmic time. */
#ifndef RP_MODEL_BVH_H
#define RP_MODEL_BVH_H

#include "model/box_tree.h"
#include "model/mesh.h"

/* Queries allocate nothing, and any number of threads may make them at once. */
typedef struct rp_bvh {
    const rp_mesh *mesh; /* borrowed; must stay in place and unchanged */
    rp_tree tree;
} rp_bvh;

typedef struct rp_mesh_hit {
    rp_vec3 point;
    rp_vec3 normal;  /* the triangle's front, of unit length */
    double distance; /* for a ray, in lengths of its direction */
    uint32_t triangle;
} rp_mesh_hit;

/* On failure *out is zeroed. */
bool rp_bvh_build(rp_bvh *out, const rp_mesh *mesh, rp_error *err);
void rp_bvh_clear(rp_bvh *bvh);

/* Finds the first triangle, from either side, on origin + t * direction for t from 0 to reach, which may
 * be INFINITY. A ray does not slip between triangles that share an edge. False if it meets none. */
bool rp_bvh_ray(const rp_bvh *bvh, rp_vec3 origin, rp_vec3 direction, double reach, rp_mesh_hit *hit);
/* Finds the nearest point of the surface. False if none is within reach, which may be INFINITY. */
bool rp_bvh_nearest(const rp_bvh *bvh, rp_vec3 point, double reach, rp_mesh_hit *hit);
/* How many times a closed mesh wraps a point: 0 outside, 1 inside, more where its parts overlap. */
int rp_bvh_winding(const rp_bvh *bvh, rp_vec3 point);
/* False only if no triangle reaches into the box. */
bool rp_bvh_may_touch(const rp_bvh *bvh, rp_box box);

#endif
