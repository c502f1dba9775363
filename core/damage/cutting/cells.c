#include "core/damage/cutting/cells.h"

#include "core/geometry/measure.h"

enum { FINE_SITE_NS = 40 };

/// The finer pattern's cells against the cracks': 0.3 m against 0.5 m.
static const float FINE_SCALE = 0.6f;
static const uint32_t FINE_SEED = 0x5bd1e995;

rbl_cell_block rbl_cells_meeting(rbl_bounds bounds) {
    rbl_cell first = {(int32_t)floorf(bounds.min.x), (int32_t)floorf(bounds.min.y),
                      (int32_t)floorf(bounds.min.z)};
    rbl_cell last = {(int32_t)floorf(bounds.max.x), (int32_t)floorf(bounds.max.y),
                     (int32_t)floorf(bounds.max.z)};
    return (rbl_cell_block){first, {last.x - first.x + 1, last.y - first.y + 1, last.z - first.z + 1}};
}

rbl_cell rbl_cell_block_at(rbl_cell_block block, uint32_t index) {
    rbl_assert(index < rbl_cell_block_count(block));
    int32_t i = (int32_t)index;
    return (rbl_cell){block.first.x + i % block.size.x, block.first.y + i / block.size.x % block.size.y,
                      block.first.z + i / block.size.x / block.size.y};
}

uint32_t rbl_fine_sites(const rbl_pattern *pattern, const rbl_polytope *cell,
                        rbl_vec3 sites[RBL_MOST_FINE_SITES], uint64_t *work_ns) {
    rbl_pattern fine = *pattern;
    fine.seed ^= FINE_SEED;
    rbl_vec3 scale = {FINE_SCALE, FINE_SCALE, fine.jitter.z > 0 ? FINE_SCALE : 1};
    rbl_vec3 per_cell = {1 / scale.x, 1 / scale.y, 1 / scale.z};
    rbl_bounds bounds = rbl_polytope_bounds(cell, RBL_POSE_IDENTITY);
    rbl_cell_block block =
        rbl_cells_meeting((rbl_bounds){rbl_mul(bounds.min, per_cell), rbl_mul(bounds.max, per_cell)});
    uint32_t count = 0;
    for (uint32_t i = 0; i < rbl_cell_block_count(block) && count < RBL_MOST_FINE_SITES; i++) {
        sites[count] = rbl_mul(rbl_pattern_site(&fine, rbl_cell_block_at(block, i)), scale);
        count += rbl_polytope_contains(cell, sites[count]);
    }
    *work_ns += (uint64_t)rbl_cell_block_count(block) * FINE_SITE_NS;
    return count;
}
