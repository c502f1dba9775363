/// The flight of fragments. They do not meet each other, and the first thing under them ends it.
#pragma once

#include "core/base/context.h"
#include "core/matter/voxels/probe.h"

typedef struct {
    bool has_landed;
    uint32_t key;    ///< Of the convex piece that it met, or 0 for voxels and the ground.
    rbl_vec3 point;  ///< Where.
    rbl_vec3 normal; ///< Toward the fragment.
    float speed;     ///< m/s of approach.
} rbl_fragment_landing;

/// Moves a fragment for one step, or up to where it lands. `nearby` is working space.
rbl_fragment_landing rbl_fragment_fall(rbl_voxel_fragment *fragment, const rbl_grids *grids,
                                       rbl_context *context, const rbl_matter *matter, rbl_indices *nearby);
