#include "core/systems/heat/patches.h"

/// Metres.
static const rbl_vec3 INSET = {0.01f, 0.01f, 0.01f};

rbl_vec3 rbl_box_just_inside(rbl_bounds box, rbl_pose pose, rbl_vec3 point) {
    rbl_vec3 inset = rbl_vec_min(rbl_scale(rbl_bounds_size(box), 0.5f), INSET);
    return rbl_box_nearest_at((rbl_bounds){rbl_add(box.min, inset), rbl_sub(box.max, inset)}, pose, point);
}

static rbl_vec3 side_areas(rbl_bounds box) {
    rbl_vec3 size = rbl_bounds_size(box);
    return rbl_vec(size.y * size.z, size.z * size.x, size.x * size.y);
}

static float sides_reached(float low, float high, float box_low, float box_high) {
    return (float)((low <= box_low) + (high >= box_high));
}

float rbl_patch_share(rbl_bounds patch, rbl_bounds box) {
    rbl_vec3 reached = {sides_reached(patch.min.x, patch.max.x, box.min.x, box.max.x),
                        sides_reached(patch.min.y, patch.max.y, box.min.y, box.max.y),
                        sides_reached(patch.min.z, patch.max.z, box.min.z, box.max.z)};
    // A patch on a slanting or curved face can lie deep in the box, and counts as one side of itself.
    rbl_vec3 sides = side_areas(patch);
    float area = rbl_max(rbl_dot(sides, reached), rbl_max(sides.x, rbl_max(sides.y, sides.z)));
    return rbl_min(1, area / rbl_dot(side_areas(box), rbl_vec(2, 2, 2)));
}

rbl_bounds rbl_box_moved(rbl_bounds box, rbl_pose pose) {
    rbl_mat3 turn = rbl_mat3_from_quat(pose.rotation);
    rbl_mat3 spread = {rbl_vec_abs(turn.x), rbl_vec_abs(turn.y), rbl_vec_abs(turn.z)};
    rbl_vec3 half = rbl_mat3_apply(spread, rbl_scale(rbl_bounds_size(box), 0.5f));
    rbl_vec3 center = rbl_pose_apply(pose, rbl_bounds_center(box));
    return (rbl_bounds){rbl_sub(center, half), rbl_add(center, half)};
}
