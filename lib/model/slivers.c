/* slivers.c - clear away what a union leaves where faces lay in one plane or edges on one line. */
#include "model/shells.h"

#include "base/memory.h"
#include "model/edges.h"

#define NEEDLE 1e-3 /* the most height of a needle, as a share of its length */

enum { MOST_FLIP_PASSES = 16 };

static double length_squared(const rp_mesh *mesh, uint32_t side)
{
    return rp_vec3_distance_squared(mesh->points[rp_corner_point(mesh, side)],
                                    mesh->points[rp_corner_point(mesh, rp_corner_next(side))]);
}

/* The longest side of a triangle whose third corner lies on it, or RP_MESH_NONE. */
static uint32_t needle_side(const rp_mesh *mesh, uint32_t triangle, double least)
{
    uint32_t longest = 3 * triangle;
    double most = 0;
    for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
        double squared = length_squared(mesh, side);
        longest = squared > most ? side : longest;
        most = squared > most ? squared : most;
    }
    rp_vec3 face = rp_mesh_face_vector(mesh, triangle);
    double height_squared = rp_vec3_dot(face, face) / most;
    return height_squared < least * least / 16 && height_squared < NEEDLE * NEEDLE * most ? longest
                                                                                          : RP_MESH_NONE;
}

static void link_twins(uint32_t *twins, uint32_t a, uint32_t b)
{
    twins[a] = b;
    twins[b] = a;
}

/* The neighbour is split at the needle's middle corner, and its other part takes the needle's place. */
static bool flip(rp_mesh *mesh, uint32_t *twins, uint32_t side, rp_error *err)
{
    uint32_t twin = twins[side], moved = side - side % 3 + twin % 3;
    uint32_t after = twins[rp_corner_next(side)], before = twins[rp_corner_previous(side)];
    uint32_t beyond = twins[rp_corner_previous(twin)];
    if (!rp_side_split(mesh, twin, rp_corner_point(mesh, rp_corner_previous(side)), err))
        return false;
    mesh->triangles[side / 3] = mesh->triangles[--mesh->triangle_count];
    link_twins(twins, twin, before);
    link_twins(twins, moved, after);
    link_twins(twins, rp_corner_next(moved), rp_corner_previous(twin));
    link_twins(twins, rp_corner_previous(moved), beyond);
    return true;
}

/* A needle waits for a neighbour that is a longer one, or they would take turns for ever. */
static bool flip_needles(rp_mesh *mesh, const double *reaches, double least, rp_error *err)
{
    uint32_t *twins = NULL;
    bool ok = true, flipped = true;
    for (int pass = 0; ok && flipped && pass < MOST_FLIP_PASSES; pass++) {
        flipped = false;
        for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
            const uint32_t *point = mesh->triangles[i].point;
            bool is_near_seam = reaches[point[0]] > 0 || reaches[point[1]] > 0 || reaches[point[2]] > 0;
            uint32_t side = is_near_seam ? needle_side(mesh, i, least) : RP_MESH_NONE;
            if (side == RP_MESH_NONE || (!twins && !(ok = (twins = rp_twins_find(mesh, err)))))
                continue;
            uint32_t twin = twins[side], longest = needle_side(mesh, twin / 3, least);
            if ((longest != RP_MESH_NONE && longest != twin) ||
                rp_corner_point(mesh, rp_corner_previous(side)) ==
                    rp_corner_point(mesh, rp_corner_previous(twin)))
                continue;
            ok = flip(mesh, twins, side, err);
            flipped = true;
        }
    }
    free(twins);
    return ok;
}

bool rp_slivers_remove(rp_mesh *mesh, size_t first_new, double least, rp_error *err)
{
    double *reaches = rp_alloc(mesh->point_count, sizeof *reaches, err);
    if (!reaches)
        return false;
    for (size_t i = 0; i < mesh->point_count; i++)
        reaches[i] = -1;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *point = mesh->triangles[i].point;
        if (point[0] >= first_new || point[1] >= first_new || point[2] >= first_new)
            reaches[point[0]] = reaches[point[1]] = reaches[point[2]] = least;
    }
    size_t joins = 0;
    bool ok = rp_mesh_join_points(mesh, reaches, &joins, err) && flip_needles(mesh, reaches, least, err);
    free(reaches);
    uint32_t *twins = ok ? rp_mesh_separate(mesh, err) : NULL;
    ok = twins;
    free(twins);
    return ok;
}
