#include "core/matter/models/surface.h"

#include <string.h>

#include "core/geometry/precise.h"

enum { LEAF_FACETS = 4, EVEN_FROM_DEPTH = 32, MAX_DEPTH = 64 };

/// Its first child is the next node.
struct rbl_surface_node {
    rbl_bounds bounds;
    uint32_t first, count; ///< Facets of a leaf. With a count of 0, `first` is the second child.
};

rbl_bounds rbl_facet_bounds(const rbl_mesh_facet *facet) {
    const rbl_vec3 *p = facet->corners;
    return rbl_bounds_include(rbl_bounds_include((rbl_bounds){p[0], p[0]}, p[1]), p[2]);
}

void rbl_facet_flip(rbl_mesh_facet *facet) {
    const rbl_vec3 *p = facet->corners;
    *facet = (rbl_mesh_facet){{p[0], p[2], p[1]}, rbl_negate(facet->normal), facet->source};
}

void rbl_facet_halve(const rbl_mesh_facet *facet, rbl_mesh_facet halves[2]) {
    const rbl_vec3 *p = facet->corners;
    int from = 0;
    for (int k = 1; k < 3; k++)
        if (rbl_distance(p[k], p[(k + 1) % 3]) > rbl_distance(p[from], p[(from + 1) % 3])) from = k;
    int to = (from + 1) % 3;
    halves[0] = halves[1] = *facet;
    halves[0].corners[to] = halves[1].corners[from] = rbl_scale(rbl_add(p[from], p[to]), 0.5f);
}

uint32_t rbl_facet_clip(const rbl_mesh_facet *facet, const float heights[3], rbl_mesh_facet kept[2]) {
    rbl_vec3 outline[4];
    uint32_t count = 0;
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        if (heights[k] <= 0) outline[count++] = facet->corners[k];
        if (!(heights[k] < 0 && heights[next] > 0) && !(heights[k] > 0 && heights[next] < 0)) continue;
        // The same point whichever way the edge runs, and whichever side is kept.
        int near = fabsf(heights[k]) < fabsf(heights[next]) ? k : next, far = k + next - near;
        outline[count++] = rbl_lerp(facet->corners[near], facet->corners[far],
                                    heights[near] / (heights[near] - heights[far]));
    }
    for (uint32_t i = 2; i < count; i++)
        kept[i - 2] =
            (rbl_mesh_facet){{outline[0], outline[i - 1], outline[i]}, facet->normal, facet->source};
    return count < 3 ? 0 : count - 2;
}

static float squared_distance(const rbl_mesh_facet *facet, rbl_vec3 point) {
    float least = FLT_MAX;
    for (int k = 0; k < 3; k++) {
        rbl_vec3 edge = rbl_sub(facet->corners[(k + 1) % 3], facet->corners[k]);
        rbl_vec3 arm = rbl_sub(point, facet->corners[k]);
        if (rbl_dot(rbl_cross(edge, arm), facet->normal) > 0) continue;
        float along = rbl_clamp(rbl_dot(arm, edge) / (rbl_dot(edge, edge) + FLT_MIN), 0, 1);
        rbl_vec3 gap = rbl_add_scaled(arm, edge, -along);
        least = rbl_min(least, rbl_dot(gap, gap));
    }
    float height = rbl_dot(rbl_sub(point, facet->corners[0]), facet->normal);
    return least < FLT_MAX ? least : height * height;
}

float rbl_facet_distance(const rbl_mesh_facet *facet, rbl_vec3 point) {
    return sqrtf(squared_distance(facet, point));
}

/// Moves to the front the facets in the lower half of the longest side of their centres' box.
static uint32_t split_at_middle(rbl_mesh_facet *facets, uint32_t count) {
    rbl_bounds centers = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) centers = rbl_bounds_include(centers, rbl_facet_center(&facets[i]));
    rbl_vec3 size = rbl_bounds_size(centers), axis = {0};
    float longest = rbl_longest_side(centers);
    *(size.x == longest ? &axis.x : size.y == longest ? &axis.y : &axis.z) = 1;
    float middle = rbl_dot(axis, rbl_bounds_center(centers));
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        rbl_mesh_facet facet = facets[i];
        if (rbl_dot(axis, rbl_facet_center(&facet)) >= middle) continue;
        facets[i] = facets[lower];
        facets[lower++] = facet;
    }
    return lower;
}

static rbl_bounds grow(rbl_heap *heap, rbl_surface_tree *tree, uint32_t first, uint32_t count, int depth) {
    rbl_assert(count > 0 && depth < MAX_DEPTH - 1);
    uint32_t index = tree->nodes.count;
    rbl_surface_node node = {RBL_BOUNDS_EMPTY, first, count};
    rbl_push(heap, &tree->nodes, node);
    if (count <= LEAF_FACETS) {
        for (uint32_t i = first; i < first + count; i++)
            node.bounds = rbl_bounds_union(node.bounds, rbl_facet_bounds(&tree->facets[i]));
    } else {
        uint32_t lower = depth < EVEN_FROM_DEPTH ? split_at_middle(tree->facets + first, count) : 0;
        if (lower == 0 || lower == count) lower = count / 2;
        node = (rbl_surface_node){.bounds = grow(heap, tree, first, lower, depth + 1)};
        node.first = tree->nodes.count;
        node.bounds =
            rbl_bounds_union(node.bounds, grow(heap, tree, first + lower, count - lower, depth + 1));
    }
    tree->nodes.items[index] = node;
    return node.bounds;
}

rbl_surface_tree rbl_surface_build(rbl_heap *heap, const rbl_facets *facets) {
    rbl_assert(facets->count > 0);
    size_t bytes = facets->count * sizeof *facets->items;
    rbl_surface_tree tree = {memcpy(rbl_alloc(heap, bytes), facets->items, bytes), .count = facets->count};
    grow(heap, &tree, 0, facets->count, 0);
    return tree;
}

void rbl_surface_free(rbl_heap *heap, const rbl_surface_tree *tree) {
    rbl_free(heap, tree->facets);
    rbl_free(heap, tree->nodes.items);
}

static float squared_gap(rbl_bounds bounds, rbl_vec3 point) {
    rbl_vec3 gap = rbl_sub(point, rbl_bounds_nearest(bounds, point));
    return rbl_dot(gap, gap);
}

const rbl_mesh_facet *rbl_surface_nearest(const rbl_surface_tree *tree, rbl_vec3 point, float *distance) {
    const rbl_surface_node *nodes = tree->nodes.items;
    const rbl_mesh_facet *nearest = tree->facets;
    float least = FLT_MAX;
    uint32_t stack[MAX_DEPTH] = {0};
    for (uint32_t depth = 1; depth;) {
        uint32_t index = stack[--depth];
        const rbl_surface_node *node = &nodes[index];
        if (squared_gap(node->bounds, point) >= least) continue;
        if (!node->count) {
            bool first_is_nearer =
                squared_gap(nodes[index + 1].bounds, point) < squared_gap(nodes[node->first].bounds, point);
            stack[depth++] = first_is_nearer ? node->first : index + 1;
            stack[depth++] = first_is_nearer ? index + 1 : node->first;
        }
        for (uint32_t i = 0; i < node->count; i++) {
            const rbl_mesh_facet *facet = &tree->facets[node->first + i];
            float squared = rbl_facet_is_lid(facet) ? FLT_MAX : squared_distance(facet, point);
            if (squared < least) least = squared, nearest = facet;
        }
    }
    *distance = sqrtf(least);
    return nearest;
}

typedef struct {
    rbl_vec3 from, direction;
    float reach;
    int winding;   ///< Facets left less facets entered.
    int crossings; ///< Of those that are not lids, as is:
    float nearest;
} probe;

static void cross_facet(probe *ray, const rbl_mesh_facet *facet) {
    rbl_dvec3 arms[3], direction = rbl_widen(ray->direction);
    for (int k = 0; k < 3; k++) arms[k] = rbl_between(ray->from, facet->corners[k]);
    // Two facets get exactly opposite turns for the edge that they share, so no ray slips between them.
    double turns[3];
    for (int k = 0; k < 3; k++) turns[k] = rbl_ddot(direction, rbl_dcross(arms[k], arms[(k + 1) % 3]));
    bool leaves = turns[0] > 0;
    if ((turns[1] > 0) != leaves || (turns[2] > 0) != leaves) return;
    double along = rbl_ddot(arms[2], rbl_dcross(arms[0], arms[1])) / (turns[0] + turns[1] + turns[2]);
    if (!(along > 0 && along < ray->reach)) return;
    ray->winding += leaves ? 1 : -1;
    if (rbl_facet_is_lid(facet)) return;
    ray->crossings++;
    ray->nearest = rbl_min(ray->nearest, (float)along);
}

static float inverse(float x) { return fabsf(x) > 1e-20f ? 1 / x : 1e20f; }

static probe trace(const rbl_surface_tree *tree, rbl_vec3 from, rbl_vec3 direction, float reach) {
    probe ray = {from, direction, reach, .nearest = reach};
    rbl_vec3 steps = {inverse(direction.x), inverse(direction.y), inverse(direction.z)};
    uint32_t stack[MAX_DEPTH] = {0};
    for (uint32_t depth = 1; depth;) {
        uint32_t index = stack[--depth];
        const rbl_surface_node *node = &tree->nodes.items[index];
        rbl_vec3 a = rbl_mul(rbl_sub(node->bounds.min, from), steps);
        rbl_vec3 b = rbl_mul(rbl_sub(node->bounds.max, from), steps);
        rbl_vec3 in = rbl_vec_min(a, b), out = rbl_vec_max(a, b);
        if (rbl_max(rbl_max(in.x, in.y), rbl_max(in.z, 0)) >
            rbl_min(rbl_min(out.x, out.y), rbl_min(out.z, reach)) * (1 + 8 * FLT_EPSILON))
            continue;
        if (!node->count) stack[depth++] = node->first, stack[depth++] = index + 1;
        for (uint32_t i = 0; i < node->count; i++) cross_facet(&ray, &tree->facets[node->first + i]);
    }
    return ray;
}

bool rbl_surface_encloses(const rbl_surface_tree *tree, rbl_vec3 point) {
    // Along no edge that a modeller would draw.
    const rbl_vec3 askew = {0.3137f, 0.8419f, 0.4391f}, across = {0.8173f, 0.1291f, -0.5616f};
    const float far = 1e30f;
    probe ray = trace(tree, point, askew, far);
    if (ray.winding != 0) return true;
    // Patches that share no edges may face the wrong way for each other. Counting crossings does not mind.
    return ray.crossings % 2 && trace(tree, point, rbl_negate(askew), far).crossings % 2 &&
           trace(tree, point, across, far).crossings % 2;
}

float rbl_surface_cast(const rbl_surface_tree *tree, rbl_vec3 from, rbl_vec3 direction, float reach) {
    return trace(tree, from, direction, reach).nearest;
}
