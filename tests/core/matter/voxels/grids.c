#include "tests/core/matter/voxels/grids.h"

rbl_grid_def grid_def(uint32_t x, uint32_t y, uint32_t z) {
    rbl_grid_def def = rbl_grid_def_default();
    def.size[0] = x, def.size[1] = y, def.size[2] = z;
    return def;
}

rbl_grid_id new_grid(rbl_world *world, rbl_grid_def def) {
    rbl_error error;
    rbl_grid_id grid = rbl_world_add_grid(world, &def, &error);
    if (!grid.index) fail_msg("%s", error.message);
    return grid;
}

uint64_t grid_edit(rbl_world *world, rbl_voxel_edit_def def) {
    rbl_error error;
    uint64_t changed = 0;
    if (!rbl_world_edit_voxels(world, &def, &changed, &error)) fail_msg("%s", error.message);
    return changed;
}

uint64_t grid_fill(rbl_world *world, rbl_grid_id grid, rbl_voxel_box box, const char *material) {
    rbl_voxel_paint paint = {rbl_world_find_material(world, material, NULL), RBL_COLOR_OF_MATERIAL};
    return grid_edit(world, (rbl_voxel_edit_def){grid, .box = box, .fills = true, .paint = paint});
}

uint64_t grid_clear(rbl_world *world, rbl_grid_id grid, rbl_voxel_box box) {
    return grid_edit(world, (rbl_voxel_edit_def){grid, .box = box});
}

rbl_voxel_info voxel_at(const rbl_world *world, rbl_grid_id grid, int32_t x, int32_t y, int32_t z) {
    return rbl_world_voxel(world, grid, (int32_t[]){x, y, z});
}

void assert_ledger_balances(const rbl_world *world) {
    rbl_stats stats = rbl_world_stats(world);
    assert_close(stats.mass_present + stats.mass_lost, stats.mass_built, 1e-6 * stats.mass_built);
}
