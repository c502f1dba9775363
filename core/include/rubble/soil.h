/// Soft ground. An object that stands on it sinks, and tilts toward its heavier side, as a rigid footing does
/// on a bed of damped springs. See `soft` in rbl_ground_def, and `soil` in rbl_object_def.
#pragma once

#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float depth;        ///< Metres that the middle of its sole has sunk.
    float tilt;         ///< Degrees from how it was put.
    rbl_vec3 direction; ///< That it leans in: a level unit vector, or zero.
    bool resting;       ///< False while the ground yields.
} rbl_settlement;

/// At rest, with no depth or tilt, for an object on firm ground.
rbl_settlement rbl_world_settlement(const rbl_world *world, rbl_object_id id);

#ifdef __cplusplus
}
#endif
