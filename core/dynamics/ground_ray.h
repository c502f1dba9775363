/// Rays and sweeps against the ground.
#pragma once

#include "core/geometry/distance.h"
#include "rubble/world.h"

/// Where a ray with a unit direction first goes under the ground, if it does so within `reach`, which is
/// finite. From below that is at 0.
bool rbl_ground_raycast(const rbl_ground_def *ground, rbl_vec3 from, rbl_vec3 direction, float reach,
                        float *distance, rbl_vec3 *normal);

typedef void rbl_hull_visitor(void *context, const rbl_rounded_hull *hull);

/// Visits flat facets that cover all of the ground's surface which is in a box or over it.
void rbl_ground_visit_facets(const rbl_ground_def *ground, rbl_bounds bounds, rbl_hull_visitor *visit,
                             void *context);
