/* polygon.h - fill flat outlines, which may have holes, with triangles. */
#ifndef RP_MODEL_POLYGON_H
#define RP_MODEL_POLYGON_H

#include "model/mesh.h"

/* Start zeroed; one serves any number of faces. */
typedef struct rp_polygon {
    uint32_t (*triangles)[3]; /* the result of the last fill, as the numbers that corners were given */
    size_t triangle_count;

    /* The rest is working memory. */
    struct rp_polygon_corner *corners;
    struct rp_polygon_key *keys;
    size_t corner_count, loop_start, loop_count;
    size_t triangle_capacity, corner_capacity, key_capacity;
    int across, up; /* the axes that the face is drawn on */
} rp_polygon;

/* Starts a face. Seen from the side that the normal points to, outlines run anticlockwise and holes
 * clockwise. */
void rp_polygon_start(rp_polygon *polygon, rp_vec3 normal);
/* Adds a corner to the current loop. */
bool rp_polygon_add(rp_polygon *polygon, rp_vec3 point, uint32_t number, rp_error *err);
/* Closes the current loop. */
void rp_polygon_close(rp_polygon *polygon);
/* Every corner is used and every edge of a loop borders one triangle, whatever the geometry: a closed mesh
 * stays closed and keeps its volume. If no loops cross, no triangles overlap. */
bool rp_polygon_fill(rp_polygon *polygon, rp_error *err);
void rp_polygon_clear(rp_polygon *polygon);

#endif
