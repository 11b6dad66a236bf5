/* voronoi.h - the convex cell of space that is nearer to one seed than to any other. */
#ifndef RP_SHATTER_VORONOI_H
#define RP_SHATTER_VORONOI_H

#include "model/box_tree.h"
#include "shatter/carve.h"

typedef struct rp_numbers {
    uint32_t *items;
    size_t count, capacity;
} rp_numbers;

typedef struct rp_voronoi {
    const rp_vec3 *seeds; /* borrowed */
    rp_box bounds;
    rp_polyhedron cell; /* the last one made */
    rp_carver carver;   /* which numbers its faces */

    /* The rest is working memory. */
    rp_tree tree;
    rp_numbers cutters; /* the seed behind each cut after the six of the bounds */
    struct rp_voronoi_candidate *heap;
    size_t heap_count, heap_capacity;
} rp_voronoi;

/* Cells are confined to `bounds`. The caller clears *out, after a failure too. */
bool rp_voronoi_start(rp_voronoi *out, const rp_vec3 *seeds, size_t count, rp_box bounds, double tolerance,
                      rp_error *err);
/* Makes a seed's cell. Of seeds in one place, all but the first get an empty one. */
bool rp_voronoi_cell(rp_voronoi *voronoi, uint32_t seed, rp_error *err);
/* Appends the seeds whose cells share a face with the last one, nearest first. */
bool rp_voronoi_neighbours(const rp_voronoi *voronoi, rp_numbers *neighbours, rp_error *err);
/* Cuts from any polyhedron what is nearer to `other` than to `seed`. */
bool rp_voronoi_cut(rp_carver *carver, rp_polyhedron *polyhedron, rp_vec3 seed, rp_vec3 other, rp_error *err);
void rp_voronoi_clear(rp_voronoi *voronoi);

#endif
