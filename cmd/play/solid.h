/* solid.h - the drawing of a mesh, seen from the side and a little from above and behind. */
#ifndef RP_PLAY_SOLID_H
#define RP_PLAY_SOLID_H

#include "model/mesh.h"
#include "play/camera.h"

#define SOLID_MAX_TRIANGLES 2400

/* A mesh whose `pivot` is carried by `pose`. */
typedef struct solid {
    const rp_mesh *mesh;
    rp_vec3 pivot;
    rp_transform pose;
    ink fill, edge;
} solid;

/* Where a point of the mesh is on the canvas, and how far from the eye. */
point solid_point(const solid *s, const camera *view, rp_vec3 at);
double solid_depth(const solid *s, rp_vec3 at);
void solid_draw(canvas *c, const camera *view, const solid *s);

#endif
