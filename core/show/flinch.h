/// How a part shows that it has just been struck.
#pragma once

#include "core/show/stage.h"

typedef struct {
    uint32_t part, step;
    rbl_vec3 toward; ///< Away from the attacker. A unit vector, or zero.
} rbl_flinch;

/// All zeros, and a stage, is ready for use.
typedef struct {
    rbl_stage stage;
    RBL_ARRAY(rbl_flinch) live; ///< Those that still show, in no order.
    rbl_indices place_of;       ///< Sparse, by part: its place in those, from 1.
} rbl_flinches;

extern const rbl_module rbl_flinches_module;

bool rbl_part_flashes(const rbl_flinches *flinches, uint32_t part);

/// See `shake` of rbl_part_view.
rbl_vec3 rbl_part_shake(const rbl_flinches *flinches, uint32_t part);
