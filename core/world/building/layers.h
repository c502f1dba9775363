/// Giving parts their coats and rebar.
#pragma once

#include "core/world/world.h"

/// Checks the layers of a part, and fills in their defaults.
bool rbl_world_complete_layers(const rbl_world *world, rbl_part_def *part, rbl_error *error);

/// For a part that has just been built. Does nothing unless the layers have a coat or rebar.
void rbl_world_add_layers(rbl_world *world, uint32_t part, const rbl_wall_layers *layers);
