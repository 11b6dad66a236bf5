/* box_tree.c - split at the median of the longest axis, so that depth is bounded whatever the input. */
#include "model/box_tree.h"

#include "base/memory.h"

/* Single precision is enough to choose sides, and halves the memory that the splits move. */
typedef struct entry {
    float centre[3];
    uint32_t item;
} entry;

typedef struct builder {
    rp_tree *tree;
    const rp_box *boxes;
    entry *entries;
    size_t leaf_size;
} builder;

static int widest_axis(const entry *entries, size_t count)
{
    rp_box box = RP_BOX_EMPTY;
    for (size_t i = 0; i < count; i += 1 + count / 64)
        box =
            rp_box_include(box, (rp_vec3){entries[i].centre[0], entries[i].centre[1], entries[i].centre[2]});
    return rp_vec3_longest_axis(rp_box_size(box));
}

/* Hoare's selection: no entry before the middle is greater than one after it. */
static void split_at(entry *entries, ptrdiff_t count, ptrdiff_t middle, int axis)
{
    ptrdiff_t low = 0, high = count - 1;
    for (uint32_t round = 1; low < high; round++) {
        /* Meshes come in regular orders, which would defeat a pivot at a fixed place. */
        uint32_t scattered = round * 2654435761U;
        float pivot = entries[low + scattered % (uint32_t)(high - low + 1)].centre[axis];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (entries[i].centre[axis] < pivot)
                i++;
            while (entries[j].centre[axis] > pivot)
                j--;
            if (i <= j) {
                entry swapped = entries[i];
                entries[i++] = entries[j];
                entries[j--] = swapped;
            }
        }
        if (j < middle)
            low = i;
        if (i > middle)
            high = j;
    }
}

static rp_box build(builder *b, uint32_t place, uint32_t first, uint32_t count)
{
    rp_tree_node node = {RP_BOX_EMPTY, first, count};
    if (count <= b->leaf_size) {
        for (uint32_t i = first; i < first + count; i++) {
            b->tree->items[i] = b->entries[i].item;
            node.box = rp_box_union(node.box, b->boxes[b->entries[i].item]);
        }
    } else {
        uint32_t half = count / 2;
        split_at(b->entries + first, count, half, widest_axis(b->entries + first, count));
        node.first = (uint32_t)b->tree->node_count;
        node.count = 0;
        b->tree->node_count += 2;
        node.box = build(b, node.first, first, half);
        node.box = rp_box_union(node.box, build(b, node.first + 1, first + half, count - half));
    }
    b->tree->nodes[place] = node;
    return node.box;
}

bool rp_tree_build(rp_tree *out, const rp_box *boxes, size_t count, size_t leaf_size, rp_error *err)
{
    *out = (rp_tree){0};
    if (count == 0)
        return true;
    size_t most_leaves = count / ((leaf_size + 1) / 2) + 1;
    builder b = {out, boxes, rp_alloc(count, sizeof(entry), err), leaf_size};
    out->items = rp_alloc(count, sizeof *out->items, err);
    out->nodes = rp_alloc(2 * most_leaves, sizeof *out->nodes, err);
    bool ok = b.entries && out->items && out->nodes;
    if (ok) {
        rp_vec3 origin = rp_box_centre(boxes[0]);
        for (size_t i = 0; i < count; i++) {
            rp_vec3 centre = rp_vec3_sub(rp_box_centre(boxes[i]), origin);
            b.entries[i] = (entry){{(float)centre.x, (float)centre.y, (float)centre.z}, (uint32_t)i};
        }
        out->node_count = 1;
        build(&b, 0, 0, (uint32_t)count);
    } else {
        rp_tree_clear(out);
    }
    free(b.entries);
    return ok;
}

void rp_tree_clear(rp_tree *tree)
{
    free(tree->nodes);
    free(tree->items);
    *tree = (rp_tree){0};
}

void rp_tree_walk_start(rp_tree_walk *walk, const rp_tree *tree, rp_box box)
{
    walk->tree = tree;
    walk->box = box;
    walk->pending[0] = 0;
    walk->depth = tree->node_count > 0;
    walk->next = walk->end = 0;
}

bool rp_tree_walk_next(rp_tree_walk *walk, uint32_t *item)
{
    while (walk->next == walk->end) {
        if (walk->depth == 0)
            return false;
        const rp_tree_node *node = &walk->tree->nodes[walk->pending[--walk->depth]];
        if (!rp_box_overlaps(node->box, walk->box))
            continue;
        if (node->count > 0) {
            walk->next = node->first;
            walk->end = node->first + node->count;
        } else {
            walk->pending[walk->depth++] = node->first + 1;
            walk->pending[walk->depth++] = node->first;
        }
    }
    *item = walk->tree->items[walk->next++];
    return true;
}
