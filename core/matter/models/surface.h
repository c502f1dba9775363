/// Triangles, and a tree that says how near they are to a point, and whether they enclose it.
#pragma once

#include "core/base/array.h"
#include "rubble/vector.h"

typedef struct {
    rbl_vec3 corners[3];
    rbl_vec3 normal;
    uint32_t source; ///< The mesh's triangle that it is, or is cut from. RBL_NONE for a lid over a hole.
} rbl_mesh_facet;

typedef RBL_ARRAY(rbl_mesh_facet) rbl_facets;

static inline bool rbl_facet_is_lid(const rbl_mesh_facet *facet) { return facet->source == RBL_NONE; }

/// Along its normal, and as long as its area.
static inline rbl_vec3 rbl_facet_span(const rbl_mesh_facet *facet) {
    const rbl_vec3 *p = facet->corners;
    return rbl_scale(rbl_cross(rbl_sub(p[1], p[0]), rbl_sub(p[2], p[0])), 0.5f);
}

static inline float rbl_facet_area(const rbl_mesh_facet *facet) { return rbl_length(rbl_facet_span(facet)); }

static inline rbl_vec3 rbl_facet_center(const rbl_mesh_facet *facet) {
    return rbl_scale(rbl_add(rbl_add(facet->corners[0], facet->corners[1]), facet->corners[2]), 1.0f / 3);
}

/// The volume of the cone from `apex` to a facet. Over a closed surface these add up to what it encloses.
static inline float rbl_facet_volume(const rbl_mesh_facet *facet, rbl_vec3 apex) {
    return rbl_dot(rbl_facet_span(facet), rbl_sub(facet->corners[0], apex)) / 3;
}

static inline float rbl_longest_side(rbl_bounds bounds) {
    rbl_vec3 size = rbl_bounds_size(bounds);
    return rbl_max(size.x, rbl_max(size.y, size.z));
}

/// The box around a facet.
rbl_bounds rbl_facet_bounds(const rbl_mesh_facet *facet);

/// Turns it to face the other way.
void rbl_facet_flip(rbl_mesh_facet *facet);

/// The two halves on either side of the middle of its longest edge.
void rbl_facet_halve(const rbl_mesh_facet *facet, rbl_mesh_facet halves[2]);

/// What lies behind a plane, as up to two facets, given its corners' heights above that plane.
uint32_t rbl_facet_clip(const rbl_mesh_facet *facet, const float heights[3], rbl_mesh_facet kept[2]);

float rbl_facet_distance(const rbl_mesh_facet *facet, rbl_vec3 point);

typedef struct rbl_surface_node rbl_surface_node;

typedef struct {
    rbl_mesh_facet *facets; ///< Its own copy.
    uint32_t count;
    RBL_ARRAY(rbl_surface_node) nodes;
} rbl_surface_tree;

/// There must be a facet.
rbl_surface_tree rbl_surface_build(rbl_heap *heap, const rbl_facets *facets);
void rbl_surface_free(rbl_heap *heap, const rbl_surface_tree *tree);

/// The nearest facet that is not a lid.
const rbl_mesh_facet *rbl_surface_nearest(const rbl_surface_tree *tree, rbl_vec3 point, float *distance);

/// Whether the facets, which must make closed surfaces, wind round a point, or plainly surround it.
bool rbl_surface_encloses(const rbl_surface_tree *tree, rbl_vec3 point);

/// How far a ray with a unit direction goes, up to `reach`, before it meets a facet that is not a lid.
float rbl_surface_cast(const rbl_surface_tree *tree, rbl_vec3 from, rbl_vec3 direction, float reach);
