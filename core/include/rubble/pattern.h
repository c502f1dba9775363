/// Crack patterns. One pattern gives both the cracks that a damaged part shows and the chunks it breaks
/// into: they are the Voronoi cells of a jittered unit lattice, stretched over the part's own space.
/// A shader can repeat these functions exactly; the hash uses only 32-bit integers.
#pragma once

#include <stdint.h>

#include "rubble/material.h"
#include "rubble/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    rbl_fracture kind;
    uint32_t seed;
    rbl_mat3 to_lattice; ///< A point p of the part is at `to_lattice p + offset` in the lattice.
    rbl_vec3 offset;
    rbl_vec3 jitter; ///< How much of its cell a site may stray over along each axis, 0 to 1.
} rbl_pattern;

typedef struct {
    int32_t x, y, z;
} rbl_cell;

uint32_t rbl_pattern_hash(const rbl_pattern *pattern, rbl_cell cell);

/// The site of a cell, in lattice space.
rbl_vec3 rbl_pattern_site(const rbl_pattern *pattern, rbl_cell cell);

/// The cell whose site is nearest, in lattice space, to a point in the part's own space.
rbl_cell rbl_pattern_cell_at(const rbl_pattern *pattern, rbl_vec3 point);

/// The border between two cells shows once the part's damage is above this. In [0, 1), and symmetric.
float rbl_pattern_threshold(const rbl_pattern *pattern, rbl_cell a, rbl_cell b);

#ifdef __cplusplus
}
#endif
