#include "model/solid.h"

#include "base/memory.h"
#include "model/bvh.h"
#include "model/edges.h"

#define SMALLEST_SIZE 1e-9
#define FLAT 1e-12 /* a volume below this share of the diagonal's cube is a sheet's rounding error */

/* Sorts the triangles by the connected surface that they are in. ends[p] is where those of the surface whose
 * least point is p end. */
static void sort_by_surface(uint32_t *order, uint32_t *ends, uint32_t *sets, const rp_mesh *mesh)
{
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *point = mesh->triangles[i].point;
        rp_sets_join(sets, point[0], point[1]);
        rp_sets_join(sets, point[0], point[2]);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++)
        ends[rp_sets_find(sets, mesh->triangles[i].point[0]) + 1]++;
    for (size_t i = 0; i < mesh->point_count; i++)
        ends[i + 1] += ends[i];
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        order[ends[rp_sets_find(sets, mesh->triangles[i].point[0])]++] = i;
}

static bool add_surfaces(rp_lumps *lumps, const rp_mesh *mesh, rp_mesh_picker *picker, rp_error *err)
{
    uint32_t *sets = rp_sets_new(mesh->point_count, err);
    uint32_t *order =
        sets ? rp_alloc(mesh->triangle_count + mesh->point_count + 1, sizeof *order, err) : NULL;
    bool ok = order != NULL;
    uint32_t *ends = ok ? order + mesh->triangle_count : NULL;
    if (ok)
        sort_by_surface(order, ends, sets, mesh);
    for (size_t i = 0, first = 0; ok && i < mesh->point_count; first = ends[i++]) {
        if (ends[i] == first)
            continue;
        ok = RP_APPEND(lumps, (rp_lump){0}, err) && rp_mesh_pick(&lumps->items[lumps->count - 1].mesh, picker,
                                                                 mesh, order + first, ends[i] - first, err);
        if (ok)
            lumps->items[lumps->count - 1].mass = rp_mass_of_mesh(&lumps->items[lumps->count - 1].mesh);
    }
    free(sets);
    free(order);
    return ok;
}

/* Which outward surface holds each inward one. */
typedef struct nesting {
    rp_lump *surfaces;
    rp_box *probes;    /* a point on each surface */
    uint32_t *holders; /* 1 + the place of the smallest surface around it, or 0 */
    rp_tree tree;      /* of the probes */
} nesting;

static bool claim_cavities(nesting *nest, uint32_t holder, rp_error *err)
{
    const rp_lump *outer = &nest->surfaces[holder];
    rp_box bounds = rp_mesh_bounds(&outer->mesh);
    rp_bvh bvh = {0};
    rp_tree_walk walk;
    rp_tree_walk_start(&walk, &nest->tree, bounds);
    for (uint32_t i; rp_tree_walk_next(&walk, &i);) {
        double volume = -nest->surfaces[i].mass.volume;
        if (volume <= 0 || volume >= outer->mass.volume || !rp_box_overlaps(bounds, nest->probes[i]) ||
            (nest->holders[i] && nest->surfaces[nest->holders[i] - 1].mass.volume <= outer->mass.volume))
            continue;
        if (!bvh.mesh && !rp_bvh_build(&bvh, &outer->mesh, err))
            return false;
        if (rp_bvh_winding(&bvh, nest->probes[i].low) > 0)
            nest->holders[i] = holder + 1;
    }
    rp_bvh_clear(&bvh);
    return true;
}

/* Moves each cavity into the surface around it, and leaves an empty mesh in its place. */
static bool nest_cavities(rp_lump *surfaces, size_t count, rp_error *err)
{
    nesting nest = {.surfaces = surfaces, .probes = rp_alloc(count, sizeof(rp_box), err)};
    nest.holders = nest.probes ? rp_alloc(count, sizeof *nest.holders, err) : NULL;
    bool ok = nest.holders != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const rp_vec3 *p = surfaces[i].mesh.points; /* the first three are a triangle */
        nest.probes[i] =
            rp_box_include(RP_BOX_EMPTY, rp_vec3_blend(p[0], p[1], p[2], (rp_vec3){0.3, 0.33, 0.37}));
    }
    ok = ok && rp_tree_build(&nest.tree, nest.probes, count, 4, err);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = surfaces[i].mass.volume <= 0 || claim_cavities(&nest, i, err);
    for (size_t i = 0; ok && i < count; i++) {
        if (!nest.holders[i])
            continue;
        rp_lump *holder = &surfaces[nest.holders[i] - 1];
        ok = rp_mesh_append(&holder->mesh, &surfaces[i].mesh, RP_AFFINE_IDENTITY, err);
        holder->mass = rp_mass_join(holder->mass, surfaces[i].mass);
        rp_mesh_clear(&surfaces[i].mesh);
    }
    rp_tree_clear(&nest.tree);
    free(nest.probes);
    free(nest.holders);
    return ok;
}

static void drop_emptied(rp_lumps *lumps, size_t first)
{
    size_t kept = first;
    for (size_t i = first; i < lumps->count; i++)
        if (lumps->items[i].mesh.triangles)
            lumps->items[kept++] = lumps->items[i];
    lumps->count = kept;
}

bool rp_lumps_split(rp_lumps *lumps, const rp_mesh *mesh, rp_mesh_picker *picker, rp_error *err)
{
    size_t first = lumps->count;
    if (!add_surfaces(lumps, mesh, picker, err))
        return false;
    bool any_inward = false;
    for (size_t i = first; i < lumps->count; i++)
        any_inward |= lumps->items[i].mass.volume < 0;
    if (any_inward && !nest_cavities(lumps->items + first, lumps->count - first, err))
        return false;
    drop_emptied(lumps, first);
    return true;
}

void rp_lumps_clear(rp_lumps *lumps)
{
    for (size_t i = 0; i < lumps->count; i++)
        rp_mesh_clear(&lumps->items[i].mesh);
    free(lumps->items);
    *lumps = (rp_lumps){0};
}

/* Normals that agreed with the faces turn with them. */
static void turn_outwards(rp_mesh *mesh)
{
    double agreement = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (mesh->triangles[i].normal[0] != RP_MESH_NONE)
            agreement +=
                rp_vec3_dot(mesh->normals[mesh->triangles[i].normal[0]], rp_mesh_face_vector(mesh, i));
        rp_triangle_reverse(&mesh->triangles[i]);
    }
    for (size_t i = 0; agreement > 0 && i < mesh->normal_count; i++)
        mesh->normals[i] = rp_vec3_scale(mesh->normals[i], -1);
}

static bool gather(rp_solid *solid, rp_error *err)
{
    for (size_t i = 0; i < solid->lumps.count; i++) {
        rp_lump *lump = &solid->lumps.items[i];
        double size = rp_box_diagonal(rp_mesh_bounds(&lump->mesh));
        if (size < SMALLEST_SIZE || fabs(lump->mass.volume) <= FLAT * size * size * size) {
            rp_mesh_clear(&lump->mesh);
            solid->sheet_count++;
            continue;
        }
        if (lump->mass.volume < 0) {
            turn_outwards(&lump->mesh);
            lump->mass = rp_mass_of_mesh(&lump->mesh);
        }
        solid->mass = rp_mass_join(solid->mass, lump->mass);
        if (!rp_mesh_append(&solid->mesh, &lump->mesh, RP_AFFINE_IDENTITY, err))
            return false;
    }
    drop_emptied(&solid->lumps, 0);
    return solid->lumps.count > 0 || rp_fail(err, "the mesh encloses no volume, expected a closed solid");
}

bool rp_solid_make(rp_solid *out, const rp_mesh *mesh, rp_error *err)
{
    *out = (rp_solid){0};
    rp_mesh welded = {0};
    rp_mesh_picker picker = {0};
    bool ok = rp_mesh_copy(&welded, mesh, err) && rp_mesh_weld(&welded, err);
    if (ok && rp_mass_of_mesh(&welded).volume < 0)
        turn_outwards(&welded);
    ok = ok && rp_lumps_split(&out->lumps, &welded, &picker, err);
    rp_mesh_picker_clear(&picker);
    rp_mesh_clear(&welded);
    if (ok && gather(out, err))
        return true;
    rp_solid_clear(out);
    return false;
}

void rp_solid_clear(rp_solid *solid)
{
    rp_lumps_clear(&solid->lumps);
    rp_mesh_clear(&solid->mesh);
    *solid = (rp_solid){0};
}
