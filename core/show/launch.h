/// How a break throws what comes out of it.
#pragma once

#include "core/damage/damage.h"
#include "rubble/random.h"

typedef struct {
    rbl_strike strike;
    rbl_pose pose;     ///< Of the part when it broke.
    rbl_motion motion; ///< That the part had then.
    rbl_vec3 middle;
    float radius; ///< Of a sphere about the middle that holds the part.
    float bottom, height;
    rbl_random random;
} rbl_launch;

rbl_launch rbl_launch_begin(const rbl_structure *structure, const rbl_strike *strike);

/// Outward from the part's middle, away from the attacker, and up: the farther out and the higher, the
/// faster. It comes on top of the part's own motion.
rbl_motion rbl_launch_motion(rbl_launch *launch, rbl_vec3 position);
