/// Splitting an island into the fragments that fall.
#pragma once

#include "core/matter/voxels/grids/flood.h"
#include "rubble/random.h"

/// Connected voxels of one material. It keeps the indices that they had in their grid.
typedef struct {
    rbl_grid *grid;
    rbl_voxel_span *spans; ///< A block of the heap, in order of z, then x, then y.
    uint32_t span_count;
    uint64_t voxels;
    double mass;
    rbl_voxel_box box;
    rbl_vec3 center; ///< Of mass, as indices.

    rbl_vec3 shift; ///< Metres that it has moved.
    rbl_vec3 velocity;
    rbl_vec3 spin; ///< Radians a second. It shows in pictures and to rays, and changes no collision.
    float age;
    struct rbl_voxel_mesh *mesh; ///< NULL until it is drawn.
} rbl_voxel_fragment;

typedef RBL_ARRAY(rbl_voxel_fragment) rbl_voxel_fragments;

typedef struct {
    rbl_voxel_span span;
    uint32_t material, cell;
    uint32_t parent;      ///< Toward the first shred of its fragment.
    uint64_t bottom, top; ///< The places of its ends, in the order of spans.
} rbl_shred;

/// All zeros is ready for use.
typedef struct {
    RBL_ARRAY(rbl_shred) shreds;
} rbl_splitter;

/// Splits by material, and each material as it fractures: into rounded lumps, plates or splinters, or not at
/// all. Appends the fragments, which drift apart, and returns the work in nanoseconds.
uint64_t rbl_split_island(rbl_splitter *splitter, rbl_grid *grid, const rbl_voxel_island *island,
                          const rbl_voxel_span *spans, rbl_random random, rbl_voxel_fragments *fragments);

/// Sets the count, box, mass and centre of a fragment that has its spans, and an empty box.
void rbl_fragment_weigh(rbl_voxel_fragment *fragment);

static inline const rbl_known_paint *rbl_fragment_paint(const rbl_voxel_fragment *fragment) {
    return &fragment->grid->paints.items[fragment->spans[0].paint];
}

static inline rbl_vec3 rbl_fragment_position(const rbl_voxel_fragment *fragment) {
    return rbl_add(rbl_grid_to_world(fragment->grid, fragment->center), fragment->shift);
}

/// Where some of its voxels are now, were it not to spin.
static inline rbl_bounds rbl_fragment_bounds(const rbl_voxel_fragment *fragment, rbl_voxel_box box) {
    rbl_bounds bounds = rbl_grid_bounds(fragment->grid, box);
    return (rbl_bounds){rbl_add(bounds.min, fragment->shift), rbl_add(bounds.max, fragment->shift)};
}

/// From its own space, which is in metres from its centre, to world space.
rbl_pose rbl_fragment_pose(const rbl_voxel_fragment *fragment);
