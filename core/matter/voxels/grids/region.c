#include "core/matter/voxels/grids/region.h"

/// Voxels. What lies just on the surface is inside, however its distance was rounded.
static const double ROUNDING = 1e-9;

static int32_t limited(double index) {
    return index < -1 ? -1 : index > RBL_MAX_GRID_SIZE ? RBL_MAX_GRID_SIZE : (int32_t)index;
}

static rbl_voxel_box box_around(rbl_vec3 center, double x, double y, double z) {
    return (rbl_voxel_box){{limited(center.x - x), limited(center.y - y), limited(center.z - z)},
                           {limited(center.x + x), limited(center.y + y), limited(center.z + z)}};
}

rbl_region rbl_region_ball(rbl_vec3 center, double radius) {
    radius += ROUNDING;
    return (rbl_region){RBL_REGION_BALL, box_around(center, radius, radius, radius), center,
                        .radius = radius};
}

rbl_region rbl_region_turned_box(rbl_pose pose, rbl_vec3 size) {
    rbl_mat3 axes = rbl_mat3_from_quat(pose.rotation);
    rbl_vec3 half = rbl_scale(size, 0.5f);
    rbl_vec3 reach =
        rbl_mat3_apply((rbl_mat3){rbl_vec_abs(axes.x), rbl_vec_abs(axes.y), rbl_vec_abs(axes.z)}, half);
    return (rbl_region){RBL_REGION_TURNED_BOX, box_around(pose.position, reach.x, reach.y, reach.z),
                        pose.position, .axes = {axes.x, axes.y, axes.z}, .half = {half.x, half.y, half.z}};
}

/// Heights from the centre. Empty if `low` is above `high`.
typedef struct {
    double low, high;
} stretch;

static const stretch NOWHERE = {1, -1};

static stretch cross_ball(const rbl_region *region, double x, double z) {
    double squared = region->radius * region->radius - x * x - z * z;
    return squared < 0 ? NOWHERE : (stretch){-sqrt(squared), sqrt(squared)};
}

static stretch cross_turned_box(const rbl_region *region, double x, double z) {
    stretch inside = {-DBL_MAX, DBL_MAX};
    for (int i = 0; i < 3; i++) {
        rbl_vec3 axis = region->axes[i];
        double level = axis.x * x + axis.z * z;
        if (axis.y == 0) {
            if (fabs(level) > region->half[i]) return NOWHERE;
            continue;
        }
        double middle = -level / axis.y, reach = region->half[i] / fabs((double)axis.y);
        if (middle - reach > inside.low) inside.low = middle - reach;
        if (middle + reach < inside.high) inside.high = middle + reach;
    }
    return inside;
}

bool rbl_region_narrow(const rbl_region *region, int32_t x, int32_t z, int32_t *bottom, int32_t *top) {
    const rbl_voxel_box *box = &region->box;
    if (x < box->min[0] || x > box->max[0] || z < box->min[2] || z > box->max[2]) return false;
    int32_t first = box->min[1], last = box->max[1];
    if (region->kind != RBL_REGION_BOX) {
        double across = x - (double)region->center.x, deep = z - (double)region->center.z;
        stretch inside = region->kind == RBL_REGION_BALL ? cross_ball(region, across, deep)
                                                         : cross_turned_box(region, across, deep);
        if (inside.low > inside.high) return false;
        first = limited(ceil(region->center.y + inside.low));
        last = limited(floor(region->center.y + inside.high));
    }
    *bottom = rbl_most(*bottom, first);
    *top = rbl_least(*top - 1, last) + 1;
    return *bottom < *top;
}
