/// What cutting a polytope and slicing a sprite share: blocks of a pattern's cells, and how long cells split.
#pragma once

#include "core/damage/cutting/cracks.h"

/// Metres, times the pattern's scale where that is above 1. A cell that spans more than the first is cut by
/// a finer pattern, and what then spans more than the second is halved.
#define RBL_LONGEST_CELL 0.7f
#define RBL_LONGEST_CHUNK 0.75f

enum { RBL_MOST_FINE_SITES = 24, RBL_MOST_HALVINGS = 4 };

static inline float rbl_cracks_limit(const rbl_cracks *cracks, float metres) {
    return metres * rbl_max(cracks->scale, 1);
}

typedef struct {
    rbl_cell first, size;
} rbl_cell_block;

/// The cells that meet a box in lattice space.
rbl_cell_block rbl_cells_meeting(rbl_bounds bounds);

static inline uint32_t rbl_cell_block_count(rbl_cell_block block) {
    return (uint32_t)(block.size.x * block.size.y * block.size.z);
}

/// They run along x, then y, then z.
rbl_cell rbl_cell_block_at(rbl_cell_block block, uint32_t index);

/// Finds the sites of the finer pattern that are in a cell, which is in lattice space. Those outside it would
/// shave slivers off its sides. Adds what that cost to `work_ns`.
uint32_t rbl_fine_sites(const rbl_pattern *pattern, const rbl_polytope *cell,
                        rbl_vec3 sites[RBL_MOST_FINE_SITES], uint64_t *work_ns);
