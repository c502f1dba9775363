/// What one ray from the centre of a blast goes through.
#pragma once

#include "core/damage/waves/shield.h"

/// Metres from a part within which a ray grazes it: just over the widest gap that a bond bridges.
#define RBL_GRAZE 0.0011f

/// What is wanted of a ray. The less, the sooner it can stop.
typedef enum {
    RBL_WANT_ALL,     ///< The share at each distance.
    RBL_WANT_FAR_END, ///< The share at its end.
    RBL_WANT_ANY,     ///< Whether it crosses anything.
} rbl_wanted;

/// Replaces the shield's `crossed`, nearest first. `direction` has unit length.
void rbl_shield_cross(rbl_shield *shield, rbl_vec3 direction, float length, rbl_wanted wanted);
