/// Where on a part heat falls or fire burns. A part stands in as its box in its own space, and a patch is
/// whatever of that box's surface lies within another.
#pragma once

#include "rubble/vector.h"

// These three take a box that stands at `pose`, and points in the world.

static inline rbl_vec3 rbl_box_middle(rbl_bounds box, rbl_pose pose) {
    return rbl_pose_apply(pose, rbl_bounds_center(box));
}

static inline rbl_vec3 rbl_box_nearest_at(rbl_bounds box, rbl_pose pose, rbl_vec3 point) {
    return rbl_pose_apply(pose, rbl_bounds_nearest(box, rbl_pose_unapply(pose, point)));
}

/// The nearest point that is a little inside, so that no line from it runs along the face of a wall.
rbl_vec3 rbl_box_just_inside(rbl_bounds box, rbl_pose pose, rbl_vec3 point);

/// What of `patch` is in `box`. If none is, it has no thickness, and lies where `box` is nearest.
static inline rbl_bounds rbl_patch_clip(rbl_bounds patch, rbl_bounds box) {
    return (rbl_bounds){rbl_bounds_nearest(box, patch.min), rbl_bounds_nearest(box, patch.max)};
}

/// The share of a box's surface that a clipped patch covers.
float rbl_patch_share(rbl_bounds patch, rbl_bounds box);

/// The upright box around one that stands at `pose`.
rbl_bounds rbl_box_moved(rbl_bounds box, rbl_pose pose);
