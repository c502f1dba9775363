/// Voxel grids.
#pragma once

#include "lua/bindings/binding.h"

extern const binding voxel_calls[], grid_methods[];

/// Adds the fields for a voxel to the table on top of the stack, if that is what a ray has hit.
void set_voxel_hit_fields(lua_State *L, const rbl_ray_hit *hit);
