/* shatter.c - a cell that lies wholly inside the solid is a shard as it stands. The others are put in a tree
 * of boxes, and each lump is carved down that tree, so that a cell's planes meet only the faces near it. */
#include "shatter/shatter.h"

#include "base/memory.h"
#include "shatter/mesher.h"
#include "shatter/voronoi.h"

/* As shares of the solid's diagonal. */
#define TOLERANCE 1e-8
#define BOX_MARGIN 1e-5

enum { LEAF_CELLS = 2, FEW_EDGES = 48 };

/* A cell that the surface may pass through. */
typedef struct rim_cell {
    uint32_t seed;
    size_t first, end; /* its neighbours */
} rim_cell;

typedef struct job {
    const rp_vec3 *seeds;
    double margin;
    rp_lumps *shards;

    rim_cell *cells;
    rp_box *boxes;
    size_t cell_count;
    rp_numbers neighbours;
    rp_tree tree;

    const rp_mesh *source;                      /* the lump in hand */
    rp_polyhedron polyhedra[RP_TREE_MAX_DEPTH]; /* what is left of it at each depth of the tree */
    rp_carver carver;
    rp_mesher mesher;
    rp_mesh_picker picker;
} job;

static bool add_shards(job *j, const rp_polyhedron *polyhedron, rp_error *err)
{
    return rp_mesher_run(&j->mesher, polyhedron, &j->carver, j->source, err) &&
           rp_mesh_sort_by_material(&j->mesher.mesh, err) &&
           rp_lumps_split(j->shards, &j->mesher.mesh, &j->picker, err);
}

/* A cell is convex, so it is one piece. */
static bool add_whole_cell(job *j, const rp_voronoi *voronoi, rp_error *err)
{
    const rp_mesh *mesh = &j->mesher.mesh;
    return rp_mesher_run(&j->mesher, &voronoi->cell, &voronoi->carver, NULL, err) &&
           RP_APPEND(j->shards, ((rp_lump){.mass = rp_mass_of_mesh(mesh)}), err) &&
           rp_mesh_copy(&j->shards->items[j->shards->count - 1].mesh, mesh, err);
}

static bool sort_cell(job *j, rp_voronoi *voronoi, const rp_bvh *bvh, uint32_t seed, rp_error *err)
{
    const rp_polyhedron *cell = &voronoi->cell;
    if (!rp_voronoi_cell(voronoi, seed, err))
        return false;
    if (cell->point_count == 0)
        return true;
    rp_box box = rp_box_grow(rp_polyhedron_bounds(cell), j->margin);
    if (!rp_bvh_may_touch(bvh, box) && rp_bvh_winding(bvh, rp_box_centre(box)) == 1)
        return add_whole_cell(j, voronoi, err);
    size_t first = j->neighbours.count;
    if (!rp_voronoi_neighbours(voronoi, &j->neighbours, err))
        return false;
    j->boxes[j->cell_count] = box;
    j->cells[j->cell_count++] = (rim_cell){seed, first, j->neighbours.count};
    return true;
}

static bool carve_to_box(job *j, rp_polyhedron *polyhedron, rp_box box, rp_error *err)
{
    rp_box bounds = rp_polyhedron_bounds(polyhedron);
    for (int axis = 0; axis < 3; axis++) {
        rp_vec3 out = rp_vec3_axis(axis);
        if (rp_vec3_at(bounds.high, axis) > rp_vec3_at(box.high, axis) &&
            !rp_carve(&j->carver, polyhedron, box.high, out, err))
            return false;
        if (rp_vec3_at(bounds.low, axis) < rp_vec3_at(box.low, axis) &&
            !rp_carve(&j->carver, polyhedron, box.low, rp_vec3_scale(out, -1), err))
            return false;
    }
    return true;
}

static bool carve_cell(job *j, const rim_cell *cell, rp_polyhedron *polyhedron, rp_error *err)
{
    for (size_t i = cell->first; i < cell->end; i++)
        if (!rp_voronoi_cut(&j->carver, polyhedron, j->seeds[cell->seed], j->seeds[j->neighbours.items[i]],
                            err))
            return false;
    return polyhedron->point_count == 0 || add_shards(j, polyhedron, err);
}

/* Shares out polyhedra[depth] among the cells below a node. */
static bool carve_node(job *j, const rp_tree_node *node, size_t depth, rp_error *err)
{
    rp_polyhedron *polyhedron = &j->polyhedra[depth], *part = &j->polyhedra[depth + 1];
    if (!rp_box_overlaps(rp_polyhedron_bounds(polyhedron), node->box))
        return true;
    if (polyhedron->edge_count > FEW_EDGES && !carve_to_box(j, polyhedron, node->box, err))
        return false;
    size_t cut_count = j->carver.cut_count;
    bool is_leaf = node->count > 0, ok = true;
    for (uint32_t i = node->first; ok && i < node->first + (is_leaf ? node->count : 2); i++) {
        ok = rp_polyhedron_copy(part, polyhedron, err) &&
             (is_leaf ? carve_cell(j, &j->cells[j->tree.items[i]], part, err)
                      : carve_node(j, &j->tree.nodes[i], depth + 1, err));
        j->carver.cut_count = cut_count;
    }
    return ok;
}

static bool carve_lump(job *j, const rp_mesh *lump, rp_error *err)
{
    j->source = lump;
    j->carver.triangle_count = lump->triangle_count;
    j->carver.cut_count = 0;
    return j->cell_count == 0 ||
           (rp_polyhedron_from_mesh(j->polyhedra, lump, err) && carve_node(j, j->tree.nodes, 0, err));
}

/* Where a surface passes through itself, a piece can come out inside out. That is no shard. */
static bool check_volume(rp_lumps *shards, const rp_solid *solid, rp_error *err)
{
    double volume = 0;
    rp_mass worst = {.centre = solid->mass.centre};
    size_t kept = 0;
    for (size_t i = 0; i < shards->count; i++) {
        rp_lump *shard = &shards->items[i];
        if (shard->mass.volume > 0) {
            volume += shard->mass.volume;
            shards->items[kept++] = *shard;
        } else {
            worst = shard->mass.volume < worst.volume ? shard->mass : worst;
            rp_mesh_clear(&shard->mesh);
        }
    }
    shards->count = kept;
    if (fabs(volume / solid->mass.volume - 1) <= RP_SHATTER_VOLUME_TOLERANCE)
        return true;
    return rp_fail(
        err,
        "the mesh is too thin or passes through itself near (%g, %g, %g), and its shards would have "
        "%.3f%% of its volume; remesh it in a modelling tool",
        worst.centre.x, worst.centre.y, worst.centre.z, 100 * volume / solid->mass.volume);
}

static void clear_job(job *j)
{
    free(j->cells);
    free(j->boxes);
    free(j->neighbours.items);
    rp_tree_clear(&j->tree);
    for (size_t i = 0; i < RP_COUNT(j->polyhedra); i++)
        rp_polyhedron_clear(&j->polyhedra[i]);
    rp_carver_clear(&j->carver);
    rp_mesher_clear(&j->mesher);
    rp_mesh_picker_clear(&j->picker);
}

static bool cut(rp_lumps *shards, const rp_solid *solid, const rp_bvh *bvh, const rp_vec3 *seeds,
                size_t count, rp_error *err)
{
    rp_box bounds = rp_mesh_bounds(&solid->mesh);
    double size = rp_box_diagonal(bounds);
    job j = {
        .seeds = seeds, .margin = BOX_MARGIN * size, .shards = shards, .carver.tolerance = TOLERANCE * size};
    j.mesher.cut_normals = solid->mesh.normal_count > 0;
    j.mesher.cut_uv_scale = solid->mesh.uv_count > 0 ? 1 / size : 0;
    j.cells = rp_alloc(count, sizeof *j.cells, err);
    j.boxes = j.cells ? rp_alloc(count, sizeof *j.boxes, err) : NULL;

    rp_voronoi voronoi = {0};
    bool ok = j.boxes && rp_voronoi_start(&voronoi, seeds, count, rp_box_grow(bounds, j.margin),
                                          j.carver.tolerance, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = sort_cell(&j, &voronoi, bvh, voronoi.tree.items[i], err);
    rp_voronoi_clear(&voronoi);

    ok = ok && rp_tree_build(&j.tree, j.boxes, j.cell_count, LEAF_CELLS, err);
    for (size_t i = 0; ok && i < solid->lumps.count; i++)
        ok = carve_lump(&j, &solid->lumps.items[i].mesh, err);
    clear_job(&j);
    if (ok && check_volume(shards, solid, err))
        return true;
    rp_lumps_clear(shards);
    return false;
}

bool rp_shatter(rp_lumps *shards, const rp_solid *solid, const rp_shatter_config *config, rp_error *err)
{
    *shards = (rp_lumps){0};
    rp_bvh bvh = {0};
    rp_vec3 *seeds = rp_alloc(config->count, sizeof *seeds, err);
    bool ok = seeds && rp_bvh_build(&bvh, &solid->mesh, err) &&
              (config->places || rp_seeds_scatter(seeds, solid, &bvh, config, err)) &&
              cut(shards, solid, &bvh, config->places ? config->places : seeds, config->count, err);
    rp_bvh_clear(&bvh);
    free(seeds);
    return ok;
}
