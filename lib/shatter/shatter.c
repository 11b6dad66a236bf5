/* shatter.c - a cell that lies wholly inside the solid is a shard as it stands. The others are put in a tree
 * of boxes, and each lump is carved down that tree, so that a cell's planes meet only the faces near it.
 * Sheets are carved last, in the same way. */
#include "shatter/shatter.h"

#include "base/memory.h"
#include "shatter/mesher.h"
#include "shatter/voronoi.h"

/* As shares of the solid's diagonal. */
#define TOLERANCE 1e-8
#define BOX_MARGIN 1e-5

enum { LEAF_CELLS = 2, FEW_EDGES = 48, MANY_EDGES = 1000, PROBES = 4, SAMPLES = 32 };

/* A cell that the surface may pass through. */
typedef struct rim_cell {
    uint32_t seed;
    size_t first, end;   /* its neighbours */
    uint32_t last_shard; /* 1 + its place, or 0 */
} rim_cell;

typedef struct job {
    const rp_solid *solid;
    rp_bvh lumps, sheets;
    rp_vec3 *seeds;
    double margin;
    rp_lumps *shards;
    uint32_t *earlier_shards; /* for each shard of a rim cell, 1 + the one before it there, or 0 */
    size_t earlier_capacity;
    rp_mass worst; /* of the pieces that came out inside out */

    rim_cell *cells;
    rp_box *boxes;
    size_t cell_count;
    rp_numbers neighbours;
    rp_tree tree;

    const rp_mesh *source;                      /* the lump in hand, or the sheets */
    rp_polyhedron polyhedra[RP_TREE_MAX_DEPTH]; /* what is left of it at each depth of the tree */
    rp_carver carver;
    rp_mesher mesher;
    rp_mesh_picker picker;
} job;

static bool add_shards(job *j, rim_cell *cell, rp_error *err)
{
    rp_lumps *shards = j->shards;
    size_t kept = shards->count;
    if (!rp_mesh_sort_by_material(&j->mesher.mesh, err) ||
        !rp_lumps_split(shards, &j->mesher.mesh, &j->picker, err) ||
        !RP_RESERVE(j->earlier_shards, j->earlier_capacity, shards->count, err))
        return false;
    for (rp_lump *piece = shards->items + kept; piece < shards->items + shards->count; piece++) {
        if (piece->mass.volume > 0) {
            j->earlier_shards[kept] = cell->last_shard;
            shards->items[kept++] = *piece;
            cell->last_shard = (uint32_t)kept;
        } else {
            j->worst = piece->mass.volume < j->worst.volume ? piece->mass : j->worst;
            rp_mesh_clear(&piece->mesh);
        }
    }
    shards->count = kept;
    return true;
}

/* From a few points of a piece of sheet to the solid part of a shard. */
static double distance_squared(const rp_mesh *piece, const rp_lump *shard)
{
    const rp_mesh *mesh = &shard->mesh;
    double least = INFINITY;
    for (size_t i = 0; i < piece->point_count; i += 1 + piece->point_count / PROBES) {
        for (size_t face = 0; face < mesh->triangle_count - shard->sheet_count; face++) {
            const uint32_t *point = mesh->triangles[face].point;
            rp_vec3 a = mesh->points[point[0]], b = mesh->points[point[1]], c = mesh->points[point[2]];
            rp_vec3 nearest = rp_vec3_blend(a, b, c, rp_triangle_nearest(a, b, c, piece->points[i]));
            least = fmin(least, rp_vec3_distance_squared(nearest, piece->points[i]));
        }
    }
    return least;
}

static rp_lump *nearest_shard(const job *j, const rim_cell *cell, const rp_mesh *piece)
{
    rp_lump *best = &j->shards->items[cell->last_shard - 1];
    if (!j->earlier_shards[cell->last_shard - 1])
        return best;
    double least = INFINITY;
    for (uint32_t link = cell->last_shard; link; link = j->earlier_shards[link - 1]) {
        double squared = distance_squared(piece, &j->shards->items[link - 1]);
        best = squared < least ? &j->shards->items[link - 1] : best;
        least = fmin(least, squared);
    }
    return best;
}

/* Each piece goes with the nearest shard of its cell. Where there is none, they make one together. */
static bool add_sheets(job *j, rim_cell *cell, rp_error *err)
{
    rp_lumps pieces = {0};
    size_t first_new = j->shards->count;
    bool ok = rp_lumps_add_surfaces(&pieces, &j->mesher.mesh, &j->picker, err);
    bool is_alone = pieces.count > 0 && !cell->last_shard;
    ok = ok && (!is_alone || RP_APPEND(j->shards, (rp_lump){0}, err));
    double thickness =
        is_alone ? fmax(j->solid->sheet_thickness, j->carver.tolerance) : j->solid->sheet_thickness;
    for (size_t i = 0; ok && i < pieces.count; i++) {
        const rp_mesh *piece = &pieces.items[i].mesh;
        rp_lump *shard = is_alone ? &j->shards->items[first_new] : nearest_shard(j, cell, piece);
        ok = rp_mesh_append(&shard->mesh, piece, RP_AFFINE_IDENTITY, err);
        shard->sheet_count += piece->triangle_count;
        shard->mass = rp_mass_join(shard->mass, rp_mass_of_sheets(piece, thickness));
    }
    if (ok && is_alone && j->shards->items[first_new].mass.volume <= 0)
        rp_mesh_clear(&j->shards->items[--j->shards->count].mesh);
    rp_lumps_clear(&pieces);
    return ok;
}

/* A cell is convex, so it is one piece. */
static bool add_whole_cell(job *j, const rp_voronoi *voronoi, rp_error *err)
{
    const rp_mesh *mesh = &j->mesher.mesh;
    return rp_mesher_run(&j->mesher, &voronoi->cell, &voronoi->carver, NULL, err) &&
           RP_APPEND(j->shards, ((rp_lump){.mass = rp_mass_of_mesh(mesh)}), err) &&
           rp_mesh_copy(&j->shards->items[j->shards->count - 1].mesh, mesh, err);
}

static bool sort_cell(job *j, rp_voronoi *voronoi, uint32_t seed, rp_error *err)
{
    const rp_polyhedron *cell = &voronoi->cell;
    if (!rp_voronoi_cell(voronoi, seed, err))
        return false;
    if (cell->point_count == 0)
        return true;
    rp_box box = rp_box_grow(rp_polyhedron_bounds(cell), j->margin);
    if (!rp_bvh_may_touch(&j->lumps, box) && !rp_bvh_may_touch(&j->sheets, box) &&
        rp_bvh_winding(&j->lumps, rp_box_centre(box)) == 1)
        return add_whole_cell(j, voronoi, err);
    size_t first = j->neighbours.count;
    if (!rp_voronoi_neighbours(voronoi, &j->neighbours, err))
        return false;
    j->boxes[j->cell_count] = box;
    j->cells[j->cell_count++] = (rim_cell){seed, first, j->neighbours.count, 0};
    return true;
}

/* A cut takes time by the size of what it cuts. So a few points foretell which planes will take much away. */
static void take_samples(rp_vec3 samples[SAMPLES], const rp_polyhedron *polyhedron)
{
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = polyhedron->points[(2 * i + 1) * polyhedron->point_count / (2 * (size_t)SAMPLES)];
}

static size_t count_beyond(const rp_vec3 samples[SAMPLES], rp_vec3 point, rp_vec3 normal)
{
    size_t count = 0;
    double level = rp_vec3_dot(point, normal);
    for (size_t i = 0; i < SAMPLES; i++)
        count += rp_vec3_dot(samples[i], normal) > level;
    return count;
}

/* This only saves work later, so a side that would take little is left. */
static bool carve_to_box(job *j, rp_polyhedron *polyhedron, rp_box box, rp_error *err)
{
    for (int side = 0; side < 6 && polyhedron->edge_count > FEW_EDGES; side++) {
        rp_vec3 samples[SAMPLES], point = side % 2 ? box.high : box.low;
        rp_vec3 out = rp_vec3_scale(rp_vec3_axis(side / 2), side % 2 ? 1 : -1);
        take_samples(samples, polyhedron);
        if (count_beyond(samples, point, out) > SAMPLES / 5 &&
            !rp_carve(&j->carver, polyhedron, point, out, err))
            return false;
    }
    return true;
}

static void put_deepest_first(const job *j, rp_vec3 seed, uint32_t *neighbours, size_t count,
                              const rp_polyhedron *polyhedron)
{
    rp_vec3 samples[SAMPLES];
    take_samples(samples, polyhedron);
    size_t best = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        rp_vec3 other = j->seeds[neighbours[i]];
        size_t beyond = count_beyond(samples, rp_vec3_lerp(seed, other, 0.5), rp_vec3_sub(other, seed));
        best = beyond > most ? i : best;
        most = beyond > most ? beyond : most;
    }
    uint32_t deepest = neighbours[best];
    neighbours[best] = neighbours[0];
    neighbours[0] = deepest;
}

static bool carve_cell(job *j, rim_cell *cell, rp_polyhedron *polyhedron, rp_error *err)
{
    rp_vec3 seed = j->seeds[cell->seed];
    for (size_t i = cell->first; i < cell->end; i++) {
        if (polyhedron->edge_count > MANY_EDGES)
            put_deepest_first(j, seed, j->neighbours.items + i, cell->end - i, polyhedron);
        if (!rp_voronoi_cut(&j->carver, polyhedron, seed, j->seeds[j->neighbours.items[i]], err))
            return false;
    }
    return polyhedron->point_count == 0 ||
           (rp_mesher_run(&j->mesher, polyhedron, &j->carver, j->source, err) &&
            (j->mesher.is_sheet ? add_sheets : add_shards)(j, cell, err));
}

/* Shares out polyhedra[depth] among the cells below a node. */
static bool carve_node(job *j, const rp_tree_node *node, size_t depth, rp_error *err)
{
    rp_polyhedron *polyhedron = &j->polyhedra[depth];
    if (polyhedron->edge_count <= MANY_EDGES && !rp_box_overlaps(rp_polyhedron_bounds(polyhedron), node->box))
        return true;
    if (!carve_to_box(j, polyhedron, node->box, err))
        return false;
    size_t cut_count = j->carver.cut_count;
    bool is_leaf = node->count > 0, ok = true;
    for (uint32_t i = node->first, end = i + (is_leaf ? node->count : 2); ok && i < end; i++) {
        bool is_copied = i + 1 < end; /* the last one may use it up */
        ok = (!is_copied || rp_polyhedron_copy(polyhedron + 1, polyhedron, err)) &&
             (is_leaf ? carve_cell(j, &j->cells[j->tree.items[i]], polyhedron + is_copied, err)
                      : carve_node(j, &j->tree.nodes[i], depth + is_copied, err));
        j->carver.cut_count = cut_count;
    }
    return ok;
}

static bool carve_mesh(job *j, const rp_mesh *mesh, bool is_sheet, rp_error *err)
{
    j->source = mesh;
    j->mesher.is_sheet = is_sheet;
    j->carver.triangle_count = mesh->triangle_count + is_sheet;
    j->carver.cut_count = 0;
    return j->cell_count == 0 || mesh->triangle_count == 0 ||
           (rp_polyhedron_from_mesh(j->polyhedra, mesh, err) && carve_node(j, j->tree.nodes, 0, err));
}

static bool check_volume(const job *j, rp_error *err)
{
    double volume = 0, whole = j->solid->mass.volume;
    for (size_t i = 0; i < j->shards->count; i++)
        volume += j->shards->items[i].mass.volume;
    rp_vec3 at = j->worst.centre;
    return fabs(volume / whole - 1) <= RP_SHATTER_VOLUME_TOLERANCE ||
           rp_fail(err,
                   "the mesh is too thin near (%g, %g, %g), and its shards would have %.3f%% of its volume; "
                   "thicken it in a modelling tool",
                   at.x, at.y, at.z, 100 * volume / whole);
}

static void clear_job(job *j)
{
    rp_bvh_clear(&j->lumps);
    rp_bvh_clear(&j->sheets);
    free(j->seeds);
    free(j->earlier_shards);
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

static bool cut(job *j, size_t count, rp_error *err)
{
    const rp_solid *solid = j->solid;
    rp_box bounds = rp_solid_bounds(solid);
    double size = rp_box_diagonal(bounds);
    j->margin = BOX_MARGIN * size;
    j->carver.tolerance = TOLERANCE * size;
    j->mesher.cut_normals = solid->mesh.normal_count > 0;
    j->mesher.cut_uv_scale = solid->mesh.uv_count > 0 ? 1 / size : 0;
    j->cells = rp_alloc(count, sizeof *j->cells, err);
    j->boxes = j->cells ? rp_alloc(count, sizeof *j->boxes, err) : NULL;

    rp_voronoi voronoi = {0};
    bool ok = j->boxes && rp_voronoi_start(&voronoi, j->seeds, count, rp_box_grow(bounds, j->margin),
                                           j->carver.tolerance, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = sort_cell(j, &voronoi, voronoi.tree.items[i], err);
    rp_voronoi_clear(&voronoi);

    ok = ok && rp_tree_build(&j->tree, j->boxes, j->cell_count, LEAF_CELLS, err);
    for (size_t i = 0; ok && i < solid->lumps.count; i++)
        ok = carve_mesh(j, &solid->lumps.items[i].mesh, false, err);
    ok = ok && carve_mesh(j, &solid->sheets, true, err);
    for (size_t i = 0; ok && i < j->shards->count; i++)
        ok = j->shards->items[i].sheet_count == 0 || rp_mesh_sort_by_material(&j->shards->items[i].mesh, err);
    return ok && check_volume(j, err);
}

bool rp_shatter(rp_lumps *shards, const rp_solid *solid, const rp_shatter_config *config, rp_error *err)
{
    *shards = (rp_lumps){0};
    job j = {.solid = solid, .shards = shards, .worst.centre = solid->mass.centre};
    j.seeds = config->places ? rp_duplicate(config->places, config->count, sizeof *j.seeds, err)
                             : rp_alloc(config->count, sizeof *j.seeds, err);
    bool ok = j.seeds && rp_bvh_build(&j.lumps, &solid->mesh, err) &&
              rp_bvh_build(&j.sheets, &solid->sheets, err) &&
              (config->places || rp_seeds_scatter(j.seeds, solid, &j.lumps, &j.sheets, config, err)) &&
              cut(&j, config->count, err);
    clear_job(&j);
    if (!ok)
        rp_lumps_clear(shards);
    return ok;
}
