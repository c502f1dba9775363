/// Which strikes jolt the joints of what they land on.
#pragma once

#include "core/damage/damage.h"
#include "core/systems/fasteners/jolts.h"

/// Parts the joints that the strikes are too much for, before they are dealt.
void rbl_damage_jolt_joints(rbl_damage *damage, rbl_jolter *jolter);
