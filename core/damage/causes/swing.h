/// Hammers and blades.
#pragma once

#include "core/damage/damage.h"

/// Replaces the strikes, logs the dent and the bits, and pushes a loose part.
void rbl_damage_swing(rbl_damage *damage, const rbl_swing_def *swing);
