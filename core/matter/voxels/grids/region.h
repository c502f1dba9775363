/// Convex sets of voxels, in a grid's indices. A voxel is in one if its middle is.
#pragma once

#include "core/matter/voxels/grids/grid.h"

typedef enum { RBL_REGION_BOX, RBL_REGION_BALL, RBL_REGION_TURNED_BOX } rbl_region_kind;

typedef struct {
    rbl_region_kind kind;
    rbl_voxel_box box; ///< Holds it.
    rbl_vec3 center;
    double radius;
    rbl_vec3 axes[3]; ///< Of a turned box, and half its size along each.
    float half[3];
} rbl_region;

static inline rbl_region rbl_region_box(rbl_voxel_box box) {
    return (rbl_region){RBL_REGION_BOX, .box = box};
}
rbl_region rbl_region_ball(rbl_vec3 center, double radius);
rbl_region rbl_region_turned_box(rbl_pose pose, rbl_vec3 size);

/// Narrows the layers from `*bottom` to below `*top` to those of a column that are in it. False if none is.
bool rbl_region_narrow(const rbl_region *region, int32_t x, int32_t z, int32_t *bottom, int32_t *top);
