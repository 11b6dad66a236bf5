/* voronoi.c - cut a box with the other seeds, nearest first, until none that is left can reach it. */
#include "shatter/voronoi.h"

#include "base/memory.h"

enum { LEAF_SEEDS = 16, BOX_SIDES = 6 };

/* A seed, or a node of the tree of seeds. */
typedef struct rp_voronoi_candidate {
    double distance_squared;
    uint32_t place;
    bool is_seed;
} candidate;

bool rp_voronoi_start(rp_voronoi *out, const rp_vec3 *seeds, size_t count, rp_box bounds, double tolerance,
                      rp_error *err)
{
    *out = (rp_voronoi){.seeds = seeds, .bounds = bounds, .carver.tolerance = tolerance};
    rp_box *boxes = rp_alloc(count, sizeof *boxes, err);
    for (size_t i = 0; boxes && i < count; i++)
        boxes[i] = (rp_box){seeds[i], seeds[i]};
    bool ok = boxes && rp_tree_build(&out->tree, boxes, count, LEAF_SEEDS, err) &&
              RP_RESERVE(out->heap, out->heap_capacity, count + out->tree.node_count, err);
    free(boxes);
    return ok;
}

static void push(rp_voronoi *voronoi, candidate added)
{
    candidate *heap = voronoi->heap;
    size_t place = voronoi->heap_count++;
    for (; place > 0 && heap[(place - 1) / 2].distance_squared > added.distance_squared;
         place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = added;
}

static candidate pop(rp_voronoi *voronoi)
{
    candidate *heap = voronoi->heap, nearest = heap[0], moved = heap[--voronoi->heap_count];
    size_t place = 0;
    for (size_t child = 1; child < voronoi->heap_count; place = child, child = 2 * child + 1) {
        child += heap[child + 1].distance_squared < heap[child].distance_squared;
        if (heap[child].distance_squared >= moved.distance_squared)
            break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
    return nearest;
}

/* A seed cuts the cell only if it is nearer than the cell's own to one of its corners. */
static bool may_cut(const rp_polyhedron *cell, rp_vec3 seed, rp_box others)
{
    for (size_t i = 0; i < cell->point_count; i++)
        if (rp_box_distance_squared(others, cell->points[i]) <=
            rp_vec3_distance_squared(seed, cell->points[i]))
            return true;
    return false;
}

/* The square of twice the distance to the furthest corner: no seed beyond that can cut. */
static double reach_squared(const rp_polyhedron *cell, rp_vec3 seed)
{
    double furthest = 0;
    for (size_t i = 0; i < cell->point_count; i++) {
        double distance = rp_vec3_distance_squared(seed, cell->points[i]);
        furthest = distance > furthest ? distance : furthest;
    }
    return 4 * furthest;
}

static void open_node(rp_voronoi *voronoi, const rp_tree_node *node, rp_vec3 seed, double reach)
{
    bool is_leaf = node->count > 0;
    for (uint32_t i = node->first; i < node->first + (is_leaf ? node->count : 2); i++) {
        uint32_t place = is_leaf ? voronoi->tree.items[i] : i;
        double distance = is_leaf ? rp_vec3_distance_squared(voronoi->seeds[place], seed)
                                  : rp_box_distance_squared(voronoi->tree.nodes[place].box, seed);
        if (distance < reach)
            push(voronoi, (candidate){distance, place, is_leaf});
    }
}

bool rp_voronoi_cut(rp_carver *carver, rp_polyhedron *polyhedron, rp_vec3 seed, rp_vec3 other, rp_error *err)
{
    return rp_carve(carver, polyhedron, rp_vec3_lerp(seed, other, 0.5),
                    rp_vec3_unit(rp_vec3_sub(other, seed)), err);
}

bool rp_voronoi_cell(rp_voronoi *voronoi, uint32_t seed, rp_error *err)
{
    rp_vec3 at = voronoi->seeds[seed];
    rp_polyhedron *cell = &voronoi->cell;
    voronoi->carver.cut_count = voronoi->cutters.count = voronoi->heap_count = 0;
    if (!rp_polyhedron_from_box(cell, &voronoi->carver, voronoi->bounds, err))
        return false;
    double reach = reach_squared(cell, at);
    open_node(voronoi, voronoi->tree.nodes, at, reach);
    while (voronoi->heap_count > 0 && voronoi->heap[0].distance_squared < reach) {
        candidate next = pop(voronoi);
        if (!next.is_seed) {
            if (may_cut(cell, at, voronoi->tree.nodes[next.place].box))
                open_node(voronoi, &voronoi->tree.nodes[next.place], at, reach);
        } else if (next.distance_squared > 0) {
            if (!rp_voronoi_cut(&voronoi->carver, cell, at, voronoi->seeds[next.place], err))
                return false;
            if (voronoi->carver.cut_count == BOX_SIDES + voronoi->cutters.count)
                continue;
            if (!RP_APPEND(&voronoi->cutters, next.place, err))
                return false;
            reach = reach_squared(cell, at);
        } else if (next.place < seed) {
            cell->point_count = cell->edge_count = 0;
            break;
        }
    }
    return true;
}

bool rp_voronoi_neighbours(const rp_voronoi *voronoi, rp_numbers *neighbours, rp_error *err)
{
    size_t first = neighbours->count, cuts = voronoi->carver.cut_count;
    if (!RP_RESERVE(neighbours->items, neighbours->capacity, first + cuts, err))
        return false;
    uint32_t *remains = neighbours->items + first; /* marks, overwritten from behind by the result */
    for (size_t i = 0; i < cuts; i++)
        remains[i] = false;
    for (size_t i = 0; i < voronoi->cell.edge_count; i++)
        remains[voronoi->cell.edges[i].left] = remains[voronoi->cell.edges[i].right] = true;
    for (size_t i = BOX_SIDES; i < cuts; i++)
        if (remains[i])
            neighbours->items[neighbours->count++] = voronoi->cutters.items[i - BOX_SIDES];
    return true;
}

void rp_voronoi_clear(rp_voronoi *voronoi)
{
    rp_polyhedron_clear(&voronoi->cell);
    rp_carver_clear(&voronoi->carver);
    rp_tree_clear(&voronoi->tree);
    free(voronoi->cutters.items);
    free(voronoi->heap);
    *voronoi = (rp_voronoi){0};
}
