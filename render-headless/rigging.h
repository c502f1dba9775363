/// Constraints as rods: a rope hangs in a curve, a spring is a coil, and any other is a pin or a knuckle with
/// a bracket to each of its parts.
#pragma once

#include "rubble/constraint.h"
#include "rubble/material.h"

enum { MOST_RIGGING_RODS = 48 };

typedef struct {
    rbl_vec3 ends[2];
    float thickness; ///< Metres.
    rbl_color color;
} rigging_rod;

uint32_t rigging_rod_count(const rbl_constraint_info *constraint);
rigging_rod rigging_rod_at(const rbl_constraint_info *constraint, uint32_t index);
