/// Short ways to build and read grids in tests. Each fails the test if the world refuses.
#pragma once

#include "tests/support/worlds.h"

#define BOX(x0, y0, z0, x1, y1, z1) ((rbl_voxel_box){{x0, y0, z0}, {x1, y1, z1}})

rbl_grid_def grid_def(uint32_t x, uint32_t y, uint32_t z);
rbl_grid_id new_grid(rbl_world *world, rbl_grid_def def);

/// Each returns how many voxels changed.
uint64_t grid_edit(rbl_world *world, rbl_voxel_edit_def def);
uint64_t grid_fill(rbl_world *world, rbl_grid_id grid, rbl_voxel_box box, const char *material);
uint64_t grid_clear(rbl_world *world, rbl_grid_id grid, rbl_voxel_box box);

rbl_voxel_info voxel_at(const rbl_world *world, rbl_grid_id grid, int32_t x, int32_t y, int32_t z);

/// Fails unless what was built is what is present and what was lost.
void assert_ledger_balances(const rbl_world *world);
