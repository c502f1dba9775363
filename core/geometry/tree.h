/// A bounding-box tree that takes and drops leaves one at a time. All zeros is an empty tree.
#pragma once

#include "core/base/archive.h"
#include "rubble/vector.h"

typedef struct rbl_tree_node rbl_tree_node;

typedef struct {
    RBL_ARRAY(rbl_tree_node) nodes;
    uint32_t root, free; ///< 0 is none.
} rbl_tree;

/// Returns the leaf, which is never 0 and stays the same until it is removed.
uint32_t rbl_tree_insert(rbl_tree *tree, rbl_heap *heap, rbl_bounds bounds, uint32_t item);
void rbl_tree_remove(rbl_tree *tree, uint32_t leaf);
void rbl_tree_clear(rbl_tree *tree);
rbl_bounds rbl_tree_bounds(const rbl_tree *tree, uint32_t leaf);

/// A visitor must not change the tree.
typedef void rbl_item_visitor(void *context, uint32_t item);

/// Returns how far along the ray is still of interest.
typedef float rbl_ray_visitor(void *context, uint32_t item, float reach);

/// Visits the items whose boxes overlap `bounds`.
void rbl_tree_overlap(const rbl_tree *tree, rbl_bounds bounds, rbl_item_visitor *visit, void *context);

/// Visits the items whose boxes a ray with a unit direction crosses within `reach`; returns the last reach.
float rbl_tree_cast(const rbl_tree *tree, rbl_vec3 from, rbl_vec3 direction, float reach,
                    rbl_ray_visitor *visit, void *context);

/// Transfers the tree as it is, with its leaves' numbers. A loaded one must be validated before it is used.
void rbl_transfer_tree(rbl_archive *archive, rbl_tree *tree);

/// Checks its links, heights and boxes, and that each item is below `item_limit`. Returns how many it holds.
uint32_t rbl_tree_validate(const rbl_tree *tree, uint32_t item_limit, rbl_audit *audit);

/// Whether `leaf`, which may be any number, is a leaf that holds this item.
bool rbl_tree_holds(const rbl_tree *tree, uint32_t leaf, uint32_t item);
