/// What every way of adding a part shares.
#pragma once

#include "rubble/build.h"

/// Checks all of a part but the measures of its shape, and fills in its defaults. Gives its material, or
/// NULL.
const rbl_material *rbl_world_complete_part(const rbl_world *world, rbl_part_def *part, rbl_error *error);

bool rbl_check_motion(rbl_vec3 velocity, rbl_vec3 spin, rbl_error *error);
