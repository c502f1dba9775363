/// Rays against the ground.
#pragma once

#include "rubble/world.h"

/// Where a ray with a unit direction first goes under the ground, if it does so within `reach`, which is
/// finite. From below that is at 0.
bool rbl_ground_raycast(const rbl_ground_def *ground, rbl_vec3 from, rbl_vec3 direction, float reach,
                        float *distance, rbl_vec3 *normal);
