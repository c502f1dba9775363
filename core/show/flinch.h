/// How a part shows that it has just been struck. Both follow from when that was, so neither has any state.
#pragma once

#include "core/matter/parts/structure.h"

bool rbl_part_flashes(const rbl_structure *structure, const rbl_part *part);

/// See `shake` of rbl_part_view.
rbl_vec3 rbl_part_shake(const rbl_structure *structure, const rbl_part *part);
