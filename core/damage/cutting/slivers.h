/// Finding what a cut would leave too thin to keep.
#pragma once

#include "core/damage/damage.h"

/// Adds a strike for each carved piece that the fatal strikes would leave thinner than `min_size`. A thin
/// piece with more of its part behind it is no sliver: only a seam, which nobody sees, makes it thin.
void rbl_strike_slivers(rbl_damage *damage, float min_size);
