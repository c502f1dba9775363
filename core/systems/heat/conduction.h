/// Heat through bonds, and between parts that only touch.
#pragma once

#include "core/systems/heat/state.h"

/// Beats that a part which is slow to conduct may go without doing so.
enum { RBL_LONGEST_CONDUCTION = 8 * RBL_BEATS_PER_SECOND };

/// If enough time has passed for it to matter, lets heat flow between a node and those of its neighbours that
/// are nearer to the air's temperature, and measures how much of it they cover. Each pair relaxes exactly, so
/// heat is conserved and neither passes the other.
void rbl_conduct(rbl_thermal *thermal, uint32_t index);
