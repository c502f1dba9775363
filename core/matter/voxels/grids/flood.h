/// Finding the islands that an edit has left, by flooding runs.
#pragma once

#include "core/matter/voxels/grids/edit.h"

typedef struct {
    rbl_run *run;
    int32_t x, z;
} rbl_flood_node;

/// A run in or around an edit.
typedef struct {
    rbl_flood_node node;
    uint32_t parent; ///< Toward the first of those that it hangs together with.
    bool stands;     ///< On the ground.
} rbl_flood_patch;

typedef struct {
    uint32_t first, count; ///< Of the flood's spans, which are in order of z, then x, then y.
    uint64_t voxels;
    rbl_voxel_box box;
    double mass;
    rbl_vec3 center; ///< Of mass, as indices.
} rbl_voxel_island;

/// All zeros is ready for use.
typedef struct {
    RBL_ARRAY(rbl_voxel_island) islands;
    rbl_voxel_spans spans;
    uint64_t work_ns;

    RBL_ARRAY(rbl_flood_node) seeds, open, marked;
    RBL_ARRAY(rbl_flood_patch) patches;
    rbl_indices starts; ///< The first patch of each column, in two rows.
    RBL_ARRAY(uint64_t) keys;
} rbl_flood;

/// Lists the islands that reach into the boxes, or touch them. If the grid crumbles, they leave it.
/// `keeps_ground` promises that all was attached before voxels were removed from the one box, and that none
/// of those was grounded. Some of what is around the box is then still attached.
void rbl_flood_islands(rbl_flood *flood, rbl_grid *grid, const rbl_voxel_box *boxes, uint32_t count,
                       bool keeps_ground);
