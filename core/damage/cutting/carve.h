/// Carving divides parts along a shape, and lists strikes on the pieces inside it. Dealing those is what
/// removes them, so debris, support and the mass ledger need to know nothing of carving.
#pragma once

#include "core/damage/damage.h"
#include "core/geometry/divide.h"

/// All zeros, and a damage, is ready for use.
typedef struct {
    rbl_damage *damage;
    rbl_division division;
    rbl_indices pieces; ///< Made since rbl_carver_tidy.
    RBL_ARRAY(rbl_strike) blows;
    rbl_indices doomed;
} rbl_carver;

/// Replaces the strikes by those that cut a shape out.
void rbl_carver_carve(rbl_carver *carver, const rbl_carve_def *carve);

/// Adds a strike for just those pieces of its part that are inside some cutters, in the part's own space.
void rbl_carver_strike_inside(rbl_carver *carver, rbl_strike strike, const rbl_cutter *cutters,
                              uint32_t count);

/// Narrows each of a blast's strikes on a large part to a ragged piece of it.
void rbl_carver_bite(rbl_carver *carver, const rbl_blast_def *blast);

/// Once the strikes are dealt, joins new pieces to their fellows wherever the two make a convex whole.
void rbl_carver_tidy(rbl_carver *carver);
