/* bridges.c - tie together panels that stop short of each other, or run past, as the sides of a crate do
 * inside its frame. One bridge between two is enough: their rims are then one, and its cap closes the gaps.
 */
#include "model/holes.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/box_tree.h"
#include "model/edges.h"

#define WIDEST 0.25 /* as a share of the smaller panel's size */

enum { MOST_COMPARED = 256 };

typedef struct bridge {
    double width;
    uint32_t ends[2]; /* among the edges */
} bridge;

static int compare_bridges(const void *left, const void *right)
{
    const bridge *a = left, *b = right;
    return a->width != b->width ? rp_compare(a->width, b->width) : rp_compare(a->ends[0], b->ends[0]);
}

/* To the edge of another panel that runs the other way most nearly beside it. Its width may be infinite. */
static bridge narrowest_from(const rp_vec3 *points, const rp_panel_edge *edges, const rp_tree *tree,
                             uint32_t own)
{
    rp_vec3 from = points[edges[own].edge.from], to = points[edges[own].edge.to];
    bridge best = {INFINITY, {own, own}};
    for (double reach = WIDEST / 16; best.width == INFINITY && reach <= WIDEST; reach *= 4) {
        rp_tree_walk walk;
        rp_tree_walk_start(&walk, tree, rp_box_grow((rp_box){to, to}, reach * edges[own].size));
        for (uint32_t i, tries = 0; tries < MOST_COMPARED && rp_tree_walk_next(&walk, &i); tries++) {
            rp_vec3 start = points[edges[i].edge.from], end = points[edges[i].edge.to];
            double width =
                sqrt(fmax(rp_vec3_distance_squared(to, start), rp_vec3_distance_squared(from, end)));
            if (edges[i].panel != edges[own].panel && width < best.width &&
                width <= reach * fmin(edges[own].size, edges[i].size) &&
                rp_vec3_dot(rp_vec3_sub(to, from), rp_vec3_sub(end, start)) < 0)
                best = (bridge){width, {own, i}};
        }
    }
    return best;
}

/* The narrowest go first, and only between panels that are not yet tied (Kruskal). */
static bool build(rp_mesh *mesh, const rp_panel_edge *edges, const bridge *bridges, size_t count,
                  size_t panel_count, rp_error *err)
{
    uint32_t *sets = rp_sets_new(panel_count, err);
    bool *is_taken = sets ? rp_alloc(count, sizeof *is_taken, err) : NULL, ok = is_taken;
    for (const bridge *at = bridges; ok && at < bridges + count && at->width < INFINITY; at++) {
        rp_panel_edge a = edges[at->ends[0]], b = edges[at->ends[1]];
        if (is_taken[at->ends[0]] || is_taken[at->ends[1]] ||
            rp_sets_find(sets, a.panel) == rp_sets_find(sets, b.panel))
            continue;
        rp_sets_join(sets, a.panel, b.panel);
        is_taken[at->ends[0]] = is_taken[at->ends[1]] = true;
        ok = rp_mesh_add_triangle(mesh, rp_triangle_plain(a.edge.to, a.edge.from, b.edge.to), err) &&
             rp_mesh_add_triangle(mesh, rp_triangle_plain(b.edge.to, b.edge.from, a.edge.to), err);
    }
    free(sets);
    free(is_taken);
    return ok;
}

bool rp_panels_bridge(rp_mesh *mesh, const rp_panel_edge *edges, size_t count, size_t panel_count,
                      rp_error *err)
{
    rp_box *boxes = rp_alloc(count, sizeof *boxes, err);
    bridge *bridges = boxes ? rp_alloc(count, sizeof *bridges, err) : NULL;
    for (size_t i = 0; bridges && i < count; i++)
        boxes[i] = rp_box_around(&mesh->points[edges[i].edge.from], 1);
    rp_tree tree = {0};
    bool ok = bridges && rp_tree_build(&tree, boxes, count, 4, err);
    for (uint32_t i = 0; ok && i < count; i++)
        bridges[i] = narrowest_from(mesh->points, edges, &tree, i);
    if (ok)
        rp_sort(bridges, count, sizeof *bridges, compare_bridges);
    ok = ok && build(mesh, edges, bridges, count, panel_count, err);
    rp_tree_clear(&tree);
    free(boxes);
    free(bridges);
    return ok;
}
