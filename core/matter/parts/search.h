/// Finds the islands that a cut has left, at a cost that follows the islands and not the structure.
///
/// A front spreads from each side of the cut, all of them in turn. Fronts that meet merge, and one that
/// reaches the ground stops. One that runs out of parts is an island. Before the cut everything was
/// connected, so once a single front is left, and the ground is not accounted for, it is the main body and
/// needs no more search.
#pragma once

#include "core/matter/parts/structure.h"

typedef struct rbl_visit rbl_visit;
typedef struct rbl_front rbl_front;

/// All zeros is ready for rbl_search_begin.
typedef struct {
    rbl_structure *structure;
    bool is_standing; ///< Whether it spreads over attached structural parts, or over the parts of a body.
    bool ground_found;
    uint32_t open_count;
    RBL_ARRAY(rbl_visit) visits;
    RBL_ARRAY(rbl_front) fronts;
    rbl_indices open;

    rbl_indices islands;     ///< The result: the parts of each island, one after another.
    rbl_indices island_ends; ///< Where in `islands` each ends.
} rbl_search;

void rbl_search_begin(rbl_search *search, rbl_structure *structure, bool is_standing);

/// Names a part that was bonded to one that the cut took. One that the search does not cover is ignored.
void rbl_search_add_side(rbl_search *search, uint32_t part);

/// `cut_ground` says that the cut took a grounded part, so that there may be no main body at all.
void rbl_search_run(rbl_search *search, bool cut_ground);
