/* crossings.h - where the faces of closed shells pass through each other.
 *
 * Models are full of faces that lie in one plane and of points that lie on other faces. So the work is done
 * on a copy of the points that is swollen a little, which makes what touches overlap, and then shaken on a
 * grid of whole numbers. There nothing lines up, and which side of a face a point is on is decided exactly.
 */
#ifndef RP_MODEL_CROSSINGS_H
#define RP_MODEL_CROSSINGS_H

#include "model/box_tree.h"
#include "model/mesh.h"

#define RP_SWELLING 1e-6     /* the least, as a share of the mesh's diagonal; the most is a few times it */
#define RP_MAX_SEAMS 2000000 /* pairs of faces that cross, and places where three do */

typedef struct rp_grid_point {
    int64_t x, y, z;
} rp_grid_point;

/* Where a side passes through a face. */
typedef struct rp_crossing {
    uint32_t side; /* the lesser of the two twins */
    uint32_t face;
    double share;      /* of the way along the side */
    bool enters;       /* the side passes from the face's front to its back */
    uint32_t seam_end; /* 2 * a seam that ends here + 0 or 1 */
} rp_crossing;

/* The line along which two faces cross. The part of the first that is in front of the second is on its left.
 */
typedef struct rp_seam {
    uint32_t faces[2]; /* rising */
    uint32_t ends[2];  /* a point that both faces have, or the number of points + a crossing */
} rp_seam;

typedef struct rp_crossings {
    const rp_mesh *mesh;   /* borrowed */
    const uint32_t *twins; /* borrowed */
    rp_grid_point *grid;   /* for each point */
    rp_tree tree;          /* of the faces, on the grid */
    rp_crossing *items;    /* by side, and in order along it */
    size_t count, capacity;
    struct {
        rp_seam *items; /* by their faces */
        size_t count, capacity;
    } seams;
    size_t shell_count;
    bool is_unlucky; /* something lined up after all: try another seed */
} rp_crossings;

/* Each point of the mesh has one fan of faces, and each edge two. Clear *out, after a failure too. */
bool rp_crossings_find(rp_crossings *out, const rp_mesh *mesh, const uint32_t *twins, uint64_t seed,
                       rp_error *err);
/* How far a point is in front of a face on the grid, in a unit of that face's own. Its sign is exact. */
double rp_crossings_height(const rp_crossings *crossings, uint32_t face, uint32_t point);
/* How many times the shells wrap the space in front of the middle of a side. */
int rp_crossings_winding(rp_crossings *crossings, uint32_t side);
bool rp_crossings_fail_tangled(rp_error *err);
void rp_crossings_clear(rp_crossings *crossings);

#endif
