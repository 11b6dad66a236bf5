#include "model/solid.h"

#include "base/memory.h"
#include "model/bvh.h"
#include "model/edges.h"
#include "model/shells.h"

#define SMALLEST_SIZE 1e-9
#define FLAT 1e-12 /* a volume below this share of the diagonal's cube is a sheet's rounding error */
/* As shares of the diagonal. */
#define SHEET_THICKNESS 2e-3
#define SHALLOWEST 1e-4 /* a sheet that lies less deep in a solid may be meant to lie on it */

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

bool rp_lumps_add_surfaces(rp_lumps *lumps, const rp_mesh *mesh, rp_mesh_picker *picker, rp_error *err)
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
    if (!rp_lumps_add_surfaces(lumps, mesh, picker, err))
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

static bool gather(rp_solid *solid, const rp_mesh *united, rp_error *err)
{
    rp_mesh_picker picker = {0};
    bool ok = rp_lumps_split(&solid->lumps, united, &picker, err);
    rp_mesh_picker_clear(&picker);
    for (size_t i = 0; ok && i < solid->lumps.count; i++) {
        rp_lump *lump = &solid->lumps.items[i];
        double size = rp_box_diagonal(rp_mesh_bounds(&lump->mesh));
        if (lump->mass.volume > FLAT * size * size * size) {
            solid->mass = rp_mass_join(solid->mass, lump->mass);
            ok = rp_mesh_append(&solid->mesh, &lump->mesh, RP_AFFINE_IDENTITY, err);
        } else {
            rp_mesh_clear(&lump->mesh);
        }
    }
    drop_emptied(&solid->lumps, 0);
    return ok;
}

/* Whether a triangle of a sheet, such as an inner wall, is in the solid but for its very edge. */
static bool is_buried(const rp_bvh *solid, const rp_mesh *sheets, size_t triangle, double depth)
{
    const uint32_t *point = sheets->triangles[triangle].point;
    rp_vec3 corners[3], middle = {0};
    for (int i = 0; i < 3; i++)
        middle = rp_vec3_add_scaled(middle, sheets->points[point[i]], 1 / 3.);
    for (int i = 0; i < 3; i++)
        corners[i] = rp_vec3_lerp(middle, sheets->points[point[i]], 0.999);
    rp_mesh_hit hit;
    if (rp_bvh_winding(solid, middle) <= 0 || rp_bvh_nearest(solid, middle, depth, &hit))
        return false;
    for (int i = 0; i < 3; i++)
        if (rp_bvh_ray(solid, corners[i], rp_vec3_sub(corners[(i + 1) % 3], corners[i]), 1, &hit) ||
            rp_bvh_ray(solid, middle, rp_vec3_sub(corners[i], middle), 1, &hit))
            return false;
    return true;
}

/* Drops the triangles that cannot be seen, and gives the rest their weight. */
static bool settle_sheets(rp_solid *solid, bool may_bury, rp_error *err)
{
    rp_mesh *sheets = &solid->sheets, seen = {0};
    double size = rp_box_diagonal(rp_solid_bounds(solid));
    rp_bvh bvh = {0};
    if (may_bury && !rp_bvh_build(&bvh, &solid->mesh, err))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < sheets->triangle_count; i++)
        if (rp_vec3_length(rp_mesh_face_vector(sheets, i)) > FLAT * size * size &&
            !(may_bury && is_buried(&bvh, sheets, i, SHALLOWEST * size)))
            sheets->triangles[kept++] = sheets->triangles[i];
    rp_bvh_clear(&bvh);
    rp_mesh_picker picker = {0};
    bool ok = rp_mesh_pick(&seen, &picker, sheets, NULL, kept, err);
    rp_mesh_picker_clear(&picker);
    rp_mesh_clear(sheets);
    *sheets = seen;
    rp_mass mass = ok ? rp_mass_of_sheets(sheets, SHEET_THICKNESS * size) : (rp_mass){0};
    if (mass.volume > solid->mass.volume) {
        solid->sheet_thickness = SHEET_THICKNESS * size;
        solid->mass = rp_mass_join(solid->mass, mass);
    }
    return ok;
}

bool rp_solid_make_with_clear(rp_solid *out, const rp_mesh *mesh, const bool *is_clear, rp_error *err)
{
    *out = (rp_solid){0};
    rp_shells shells = {.is_clear = is_clear};
    bool ok = rp_mesh_copy(&shells.mesh, mesh, err) && rp_mesh_weld(&shells.mesh, err) &&
              rp_shells_close(&shells, err);
    out->is_watertight = shells.first_cap == shells.mesh.triangle_count && shells.sheets.triangle_count == 0;
    for (size_t i = 0; ok && i < shells.mesh.triangle_count; i++)
        shells.has_clear |= rp_shells_is_clear(&shells, shells.mesh.triangles[i].material);
    ok = ok && rp_shells_unite(&shells, err);
    out->sheets = shells.sheets;
    ok = ok && gather(out, &shells.mesh, err) &&
         (out->sheets.triangle_count == 0 || settle_sheets(out, !shells.has_clear, err)) &&
         ((out->mass.volume > 0 && rp_box_diagonal(rp_solid_bounds(out)) >= SMALLEST_SIZE) ||
          rp_fail(err, "none of its faces has any area"));
    rp_mesh_clear(&shells.mesh);
    free(shells.twins);
    if (!ok)
        rp_solid_clear(out);
    return ok;
}

bool rp_solid_make(rp_solid *out, const rp_mesh *mesh, rp_error *err)
{
    return rp_solid_make_with_clear(out, mesh, NULL, err);
}

rp_box rp_solid_bounds(const rp_solid *solid)
{
    return rp_box_union(rp_mesh_bounds(&solid->mesh), rp_mesh_bounds(&solid->sheets));
}

void rp_solid_clear(rp_solid *solid)
{
    rp_lumps_clear(&solid->lumps);
    rp_mesh_clear(&solid->mesh);
    rp_mesh_clear(&solid->sheets);
    *solid = (rp_solid){0};
}

bool rp_mass_of_soup(rp_mass *out, const rp_mesh *mesh, rp_error *err)
{
    rp_solid solid;
    bool ok = rp_solid_make(&solid, mesh, err);
    *out = solid.mass;
    rp_solid_clear(&solid);
    return ok;
}
