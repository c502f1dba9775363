/// What heat costs a part: strength, hit points, what melts off it, and in the end its place in the world.
#pragma once

#include "core/systems/heat/state.h"

/// Kilograms that can burn or melt. Of a hollow part, that is its wall.
float rbl_wasting_mass(const rbl_part *part);

/// INFINITY for a part that does not melt.
static inline float rbl_melting_point(const rbl_part *part) {
    return part->traits.unbreakable ? INFINITY : part->traits.material->heat.melting_point;
}

/// Melts as much as so many joules bring to the melting point and through it. Returns those that it used.
double rbl_wasting_melt(const rbl_thermal *thermal, rbl_heat_node *node, double joules);

/// Brings the part's strength, hit points and events up to date with its node. False if nothing is left of
/// it, and it is then in `ashes` or `molten`.
bool rbl_wasting_settle(rbl_thermal *thermal, rbl_heat_node *node);
