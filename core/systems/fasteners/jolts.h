/// Joints under blows, which needs no stress.
///
/// Parts that rigid bonds join are one member, such as a leg. A blow on a member passes to its joints as much
/// of its energy as it takes to move the rest, spread evenly over their area, and those that cannot take it
/// part.
#pragma once

#include "core/matter/parts/structure.h"

typedef struct {
    uint32_t part;
    rbl_blow blow;
    float energy; ///< Joules.
    /// The result: the share of `energy` that is left to the part, because its joints gave way first.
    float felt;
    uint32_t cause;  ///< Whatever the caller needs to find the blow again.
    uint32_t member; ///< Scratch: the member that the part is in.
} rbl_jolt;

/// All zeros, and a structure, is ready for use. It is all scratch, and keeps nothing between two runs.
typedef struct {
    rbl_structure *structure;
    RBL_ARRAY(rbl_jolt) jolts;
    RBL_ARRAY(struct rbl_member) members;
    RBL_ARRAY(struct rbl_parting) partings;
    rbl_indices parts; ///< Of each member in turn.
} rbl_jolter;

/// Parts the joints that `jolts` are too much for.
void rbl_jolter_run(rbl_jolter *jolter);
