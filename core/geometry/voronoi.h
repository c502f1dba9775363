/// The Voronoi cells of some sites within a polytope, one at a time and in any order.
#pragma once

#include "core/geometry/clip.h"

typedef struct rbl_voronoi rbl_voronoi;

/// Indexes the sites, which may lie outside `shape`. Copies them; `shape` must outlive the result, which is
/// one block of the heap.
rbl_voronoi *rbl_voronoi_create(rbl_heap *heap, const rbl_polytope *shape, const rbl_vec3 *sites,
                                uint32_t count);

/// The part of the shape that is nearest to a site, or NULL if there is none; of sites in one place the
/// first takes all. A cut face's tag is the index of the site across it. Valid until the clipper is next
/// used. Threads may call this at once, each with a clipper of its own.
const rbl_polytope *rbl_voronoi_cell(const rbl_voronoi *voronoi, rbl_clipper *clipper, uint32_t site);

/// As rbl_voronoi_cell for a handful of sites, with no index and so no allocation.
const rbl_polytope *rbl_voronoi_cell_of_few(rbl_clipper *clipper, const rbl_polytope *shape,
                                            const rbl_vec3 *sites, uint32_t count, uint32_t site);
