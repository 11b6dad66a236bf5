/* box_tree.h - a balanced hierarchy of boxes, over triangles, seeds, cells or anything else with a box. */
#ifndef RP_MODEL_BOX_TREE_H
#define RP_MODEL_BOX_TREE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "model/vector.h"

#define RP_TREE_MAX_DEPTH 40 /* enough for the stack of a depth-first walk */

typedef struct rp_tree_node {
    rp_box box;
    uint32_t first; /* of a leaf, its first place in `items`; otherwise the first of its two children */
    uint32_t count; /* the items of a leaf; 0 otherwise */
} rp_tree_node;

/* Node 0 is the root. A tree of no items has no nodes. */
typedef struct rp_tree {
    rp_tree_node *nodes;
    uint32_t *items; /* places in the array of boxes that it was built from */
    size_t node_count;
} rp_tree;

/* Leaves hold up to leaf_size items. On failure *out is zeroed. */
bool rp_tree_build(rp_tree *out, const rp_box *boxes, size_t count, size_t leaf_size, rp_error *err);
void rp_tree_clear(rp_tree *tree);

/* A walk over the items of every leaf that overlaps a box. */
typedef struct rp_tree_walk {
    const rp_tree *tree;
    rp_box box;
    uint32_t pending[RP_TREE_MAX_DEPTH];
    size_t depth;
    uint32_t next, end;
} rp_tree_walk;

void rp_tree_walk_start(rp_tree_walk *walk, const rp_tree *tree, rp_box box);
/* False when there are no more items. */
bool rp_tree_walk_next(rp_tree_walk *walk, uint32_t *item);

#endif
