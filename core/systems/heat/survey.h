/// What a hot or burning part sends to the parts around it.
#pragma once

#include "core/systems/heat/state.h"

/// Brings its emitter up to date: starts it, changes what its links bring, surveys anew, or stops it.
void rbl_survey_update(rbl_thermal *thermal, uint32_t index);
