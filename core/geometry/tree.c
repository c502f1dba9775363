// A new leaf goes down the side that grows least. On the way back up, each node may trade a child for a
// grandchild if that makes the boxes smaller, and must if its children's heights are too far apart. The first
// keeps queries quick, and the second bounds the height whatever the order of insertion.
#include "core/geometry/tree.h"

#include <stdlib.h>

#include "core/geometry/slabs.h"

enum {
    MAX_IMBALANCE = 3, ///< Between the heights of siblings.
    MAX_HEIGHT = 72,   ///< With that imbalance, a tree this tall has more than 2^32 nodes.
};

struct rbl_tree_node {
    rbl_bounds bounds;
    union {
        uint32_t children[2];
        uint32_t item;
    };
    uint32_t parent; ///< For a free node, the next free one.
    int32_t height;  ///< 0 for a leaf, and -1 for a free node.
};

static float half_area(rbl_bounds bounds) {
    rbl_vec3 size = rbl_bounds_size(bounds);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static int32_t height_over(int32_t a, int32_t b) { return 1 + (a > b ? a : b); }

static uint32_t take_node(rbl_tree *tree, rbl_heap *heap) {
    uint32_t node = tree->free;
    if (node) {
        rbl_assert(tree->nodes.items[node].height < 0);
        tree->free = tree->nodes.items[node].parent;
        return node;
    }
    if (!tree->nodes.count) rbl_push(heap, &tree->nodes, (rbl_tree_node){0});
    rbl_push(heap, &tree->nodes, (rbl_tree_node){0});
    return tree->nodes.count - 1;
}

static void release_node(rbl_tree *tree, uint32_t node) {
    rbl_assert(node && tree->nodes.items[node].height >= 0);
    tree->nodes.items[node] = (rbl_tree_node){.parent = tree->free, .height = -1};
    tree->free = node;
}

static void replace_child(rbl_tree *tree, uint32_t parent, uint32_t old, uint32_t child) {
    rbl_assert(!parent || tree->nodes.items[parent].children[0] == old ||
               tree->nodes.items[parent].children[1] == old);
    rbl_tree_node *nodes = tree->nodes.items;
    nodes[child].parent = parent;
    if (parent)
        nodes[parent].children[nodes[parent].children[1] == old] = child;
    else
        tree->root = child;
}

static void refit(rbl_tree_node *nodes, uint32_t node) {
    const rbl_tree_node *a = &nodes[nodes[node].children[0]], *b = &nodes[nodes[node].children[1]];
    nodes[node].bounds = rbl_bounds_union(a->bounds, b->bounds);
    nodes[node].height = height_over(a->height, b->height);
    rbl_assert(nodes[node].height < MAX_HEIGHT);
}

/// Makes the best trade of a child for a grandchild. The node's height, which is still the old one, may
/// change by only one: then its parent can always be balanced by a single trade too.
static void rotate(rbl_tree *tree, uint32_t node) {
    rbl_tree_node *nodes = tree->nodes.items;
    const uint32_t *children = nodes[node].children;
    bool balanced = abs(nodes[children[0]].height - nodes[children[1]].height) <= MAX_IMBALANCE;
    float least_growth = balanced ? 0 : INFINITY;
    uint32_t down = 0, up = 0;
    for (int side = 0; side < 2; side++) {
        const rbl_tree_node *sinking = &nodes[children[side]], *inner = &nodes[children[!side]];
        if (inner->height == 0) continue;
        for (int i = 0; i < 2; i++) {
            const rbl_tree_node *rising = &nodes[inner->children[i]], *staying = &nodes[inner->children[!i]];
            int32_t inner_height = height_over(sinking->height, staying->height);
            if (abs(sinking->height - staying->height) > MAX_IMBALANCE ||
                abs(inner_height - rising->height) > MAX_IMBALANCE ||
                abs(height_over(inner_height, rising->height) - nodes[node].height) > 1)
                continue;
            float growth =
                half_area(rbl_bounds_union(sinking->bounds, staying->bounds)) - half_area(inner->bounds);
            if (growth < least_growth || (!balanced && !up))
                least_growth = growth, down = children[side], up = inner->children[i];
        }
    }
    if (!up) return;
    uint32_t inner = nodes[up].parent;
    replace_child(tree, node, down, up);
    replace_child(tree, inner, up, down);
    refit(nodes, inner);
}

/// What lies above a node that keeps its box and its height is as good as it was, however large the tree.
static void repair_upward(rbl_tree *tree, uint32_t node) {
    rbl_tree_node *nodes = tree->nodes.items;
    for (bool changed = true; node && changed; node = nodes[node].parent) {
        rbl_tree_node before = nodes[node];
        rotate(tree, node);
        refit(nodes, node);
        changed = nodes[node].height != before.height ||
                  !rbl_bounds_contain(nodes[node].bounds, before.bounds) ||
                  !rbl_bounds_contain(before.bounds, nodes[node].bounds);
    }
}

/// The least area that putting `bounds` under or beside `node` can add to the tree.
static float insertion_cost(const rbl_tree_node *node, rbl_bounds bounds) {
    float joined = half_area(rbl_bounds_union(node->bounds, bounds));
    return node->height ? joined - half_area(node->bounds) + half_area(bounds) : joined;
}

static uint32_t choose_sibling(const rbl_tree *tree, rbl_bounds bounds) {
    const rbl_tree_node *nodes = tree->nodes.items;
    uint32_t node = tree->root;
    while (nodes[node].height) {
        const rbl_tree_node *a = &nodes[nodes[node].children[0]], *b = &nodes[nodes[node].children[1]];
        float cost_a = insertion_cost(a, bounds), cost_b = insertion_cost(b, bounds);
        if (nodes[node].height <= MAX_IMBALANCE && half_area(nodes[node].bounds) < rbl_min(cost_a, cost_b))
            break;
        if (cost_a == cost_b) cost_a = half_area(a->bounds), cost_b = half_area(b->bounds);
        node = nodes[node].children[cost_b < cost_a];
    }
    return node;
}

uint32_t rbl_tree_insert(rbl_tree *tree, rbl_heap *heap, rbl_bounds bounds, uint32_t item) {
    uint32_t leaf = take_node(tree, heap);
    tree->nodes.items[leaf] = (rbl_tree_node){.bounds = bounds, .item = item};
    if (!tree->root) return tree->root = leaf;

    uint32_t sibling = choose_sibling(tree, bounds), fork = take_node(tree, heap);
    rbl_tree_node *nodes = tree->nodes.items;
    nodes[fork] = (rbl_tree_node){.children = {sibling, leaf}, .height = nodes[sibling].height};
    replace_child(tree, nodes[sibling].parent, sibling, fork);
    nodes[sibling].parent = nodes[leaf].parent = fork;
    repair_upward(tree, fork);
    return leaf;
}

void rbl_tree_remove(rbl_tree *tree, uint32_t leaf) {
    rbl_assert(leaf && leaf < tree->nodes.count && tree->nodes.items[leaf].height == 0);
    rbl_tree_node *nodes = tree->nodes.items;
    uint32_t fork = nodes[leaf].parent;
    release_node(tree, leaf);
    if (!fork) {
        tree->root = 0;
        return;
    }
    uint32_t above = nodes[fork].parent;
    replace_child(tree, above, fork, nodes[fork].children[nodes[fork].children[0] == leaf]);
    release_node(tree, fork);
    repair_upward(tree, above);
}

void rbl_tree_clear(rbl_tree *tree) { tree->nodes.count = tree->root = tree->free = 0; }

rbl_bounds rbl_tree_bounds(const rbl_tree *tree, uint32_t leaf) { return tree->nodes.items[leaf].bounds; }

/// rbl_bounds_overlap without its branches, which a walk through a tree cannot predict.
static bool overlaps(const rbl_bounds *a, const rbl_bounds *b) {
    rbl_vec3 low = rbl_vec_max(a->min, b->min), high = rbl_vec_min(a->max, b->max);
    return (low.x <= high.x) & (low.y <= high.y) & (low.z <= high.z);
}

void rbl_tree_overlap(const rbl_tree *tree, rbl_bounds bounds, rbl_item_visitor *visit, void *context) {
    const rbl_tree_node *nodes = tree->nodes.items;
    if (!tree->root || !overlaps(&nodes[tree->root].bounds, &bounds)) return;
    uint32_t stack[MAX_HEIGHT + 1], count = 0;
    stack[count++] = tree->root;
    while (count) {
        const rbl_tree_node *node = &nodes[stack[--count]];
        if (node->height == 0) {
            visit(context, node->item);
            continue;
        }
        for (int i = 0; i < 2; i++) {
            stack[count] = node->children[i];
            count += overlaps(&nodes[node->children[i]].bounds, &bounds);
        }
    }
}

/// A node that a ray meets, and how far along.
typedef struct {
    uint32_t node;
    float distance;
} ray_entry;

// It goes down the nearer child at once, and leaves the farther for when the reach may have shrunk.
float rbl_tree_cast(const rbl_tree *tree, rbl_vec3 from, rbl_vec3 direction, float reach,
                    rbl_ray_visitor *visit, void *context) {
    const rbl_tree_node *nodes = tree->nodes.items;
    if (!tree->root) return reach;
    reach = rbl_min(reach, FLT_MAX);
    rbl_slab_ray ray = rbl_slab_ray_of(from, direction);
    ray_entry stack[MAX_HEIGHT + 1] = {{tree->root, rbl_slab_entry(&ray, &nodes[tree->root].bounds)}};
    for (uint32_t count = 1; count;) {
        ray_entry entry = stack[--count];
        while (entry.distance <= reach && nodes[entry.node].height) {
            const uint32_t *children = nodes[entry.node].children;
            const float distances[2] = {rbl_slab_entry(&ray, &nodes[children[0]].bounds),
                                        rbl_slab_entry(&ray, &nodes[children[1]].bounds)};
            for (int i = 0; i < 2; i++) {
                const rbl_tree_node *child = &nodes[children[i]];
                __builtin_prefetch(&nodes[child->height ? child->children[0] : 0]);
                __builtin_prefetch(&nodes[child->height ? child->children[1] : 0]);
            }
            bool nearer = distances[1] < distances[0];
            stack[count] = (ray_entry){children[!nearer], distances[!nearer]};
            count += distances[!nearer] <= reach;
            entry = (ray_entry){children[nearer], distances[nearer]};
        }
        if (entry.distance <= reach) reach = visit(context, nodes[entry.node].item, reach);
    }
    return reach;
}

void rbl_transfer_tree(rbl_archive *archive, rbl_tree *tree) {
    rbl_transfer(archive, tree->root, tree->free);
    rbl_transfer_plain(archive, &tree->nodes);
}

bool rbl_tree_holds(const rbl_tree *tree, uint32_t leaf, uint32_t item) {
    return leaf && leaf < tree->nodes.count && tree->nodes.items[leaf].height == 0 &&
           tree->nodes.items[leaf].item == item;
}

static bool is_in_use(const rbl_tree *tree, uint32_t node) {
    return node && node < tree->nodes.count && tree->nodes.items[node].height >= 0;
}

/// Each node is a child of its parent, and lower than it. So all lead up to the root, and none lies on a
/// loop.
static void validate_node(const rbl_tree *tree, uint32_t index, rbl_audit *audit) {
    const rbl_tree_node *nodes = tree->nodes.items, *node = &nodes[index];
    rbl_require(audit, node->height < MAX_HEIGHT &&
                           (node->parent ? is_in_use(tree, node->parent) : index == tree->root));
    const rbl_tree_node *parent = &nodes[node->parent];
    rbl_require(audit, !node->parent || (parent->height > 0 &&
                                         (parent->children[0] == index || parent->children[1] == index)));
    if (!node->height) return;
    rbl_require(audit, is_in_use(tree, node->children[0]) && is_in_use(tree, node->children[1]));
    const rbl_tree_node *a = &nodes[node->children[0]], *b = &nodes[node->children[1]];
    rbl_require(audit, a != b && a->parent == index && b->parent == index);
    rbl_require(audit, node->height - 1 == (a->height > b->height ? a->height : b->height));
    rbl_require(audit,
                rbl_bounds_contain(node->bounds, a->bounds) && rbl_bounds_contain(node->bounds, b->bounds));
}

uint32_t rbl_tree_validate(const rbl_tree *tree, uint32_t item_limit, rbl_audit *audit) {
    const rbl_tree_node *nodes = tree->nodes.items;
    rbl_require(audit, !tree->root || (is_in_use(tree, tree->root) && !nodes[tree->root].parent));
    uint32_t leaves = 0, unused = 0;
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        if (nodes[i].height >= 0) validate_node(tree, i, audit);
        rbl_require(audit, nodes[i].height != 0 || nodes[i].item < item_limit);
        leaves += nodes[i].height == 0;
        unused += nodes[i].height < 0;
    }
    for (uint32_t node = tree->free; node; node = nodes[node].parent, unused--)
        rbl_require(audit, unused && node < tree->nodes.count && nodes[node].height < 0);
    rbl_require(audit, !unused);
    return leaves;
}
