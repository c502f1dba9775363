/// Cutting a lump's facets in two.
#pragma once

#include "core/matter/models/piece.h"

/// What lies of a facet behind (0) and before (1) a plane.
typedef struct {
    rbl_mesh_facet facets[2][2];
    uint32_t counts[2];
} rbl_facet_sides;

/// A facet that all but lies in the plane goes whole to the side that it is a face of, so that no flake is
/// left on the other. That of a thin wall goes before the plane.
void rbl_facet_cut(const rbl_mesh_piece *piece, const rbl_mesh_facet *facet, rbl_plane plane,
                   rbl_facet_sides *sides);

/// The plane that leaves the two sides of a lump most nearly convex.
rbl_plane rbl_lump_choose_cut(const rbl_lump *lump);
