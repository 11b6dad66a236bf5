#include "model/mesh.h"

#include "base/memory.h"

enum { MOST_CELLS = 32 }; /* along a side */

static size_t cell_of(rp_vec3 point, rp_box bounds, size_t cells)
{
    size_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        double size = rp_vec3_at(rp_box_size(bounds), axis);
        double share = size > 0 ? (rp_vec3_at(point, axis) - rp_vec3_at(bounds.low, axis)) / size : 0;
        cell = cell * cells + (size_t)fmin(share * (double)cells, (double)cells - 1);
    }
    return cell;
}

/* A cell keeps its point that is furthest out, so that the shape does not shrink. */
static bool cluster(rp_mesh *out, const rp_mesh *mesh, size_t cells, rp_error *err)
{
    rp_box bounds = rp_mesh_bounds(mesh);
    rp_vec3 centre = rp_box_centre(bounds);
    uint32_t *slots = rp_alloc(cells * cells * cells, sizeof *slots, err); /* 1 + the new point */
    bool ok = slots;
    for (size_t i = 0; ok && i < mesh->point_count; i++) {
        rp_vec3 point = mesh->points[i];
        uint32_t *slot = &slots[cell_of(point, bounds, cells)];
        if (*slot == 0) {
            ok = rp_mesh_add_point(out, point, err);
            *slot = (uint32_t)out->point_count;
        } else if (rp_vec3_distance_squared(point, centre) >
                   rp_vec3_distance_squared(out->points[*slot - 1], centre)) {
            out->points[*slot - 1] = point;
        }
    }
    for (size_t i = 0; ok && i < mesh->triangle_count; i++) {
        uint32_t at[3];
        for (int corner = 0; corner < 3; corner++)
            at[corner] = slots[cell_of(mesh->points[mesh->triangles[i].point[corner]], bounds, cells)] - 1;
        if (at[0] != at[1] && at[1] != at[2] && at[2] != at[0])
            ok = rp_mesh_add_triangle(out, rp_triangle_plain(at[0], at[1], at[2]), err);
    }
    free(slots);
    return ok;
}

bool rp_mesh_coarsen(rp_mesh *out, const rp_mesh *mesh, size_t most_triangles, rp_error *err)
{
    if (mesh->triangle_count <= most_triangles)
        return rp_mesh_copy(out, mesh, err);
    for (size_t cells = MOST_CELLS; cells > 2; cells = cells * 3 / 4) {
        if (!cluster(out, mesh, cells, err))
            return false;
        if (out->triangle_count > 0 && out->triangle_count <= most_triangles)
            return true;
        rp_mesh_reset(out);
    }
    return rp_mesh_add_box(out, rp_mesh_bounds(mesh), err);
}
