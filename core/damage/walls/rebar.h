/// Rebar costs nothing while it is buried. What a blow uncovers becomes parts, which block, hold and break as
/// any others do.
#pragma once

#include "core/damage/cutting/carve.h"

/// Makes the bars that run through `doomed`, which are present pieces of one part, and strikes each with what
/// the blow has left there after the core's `strength`.
void rbl_rebar_expose(rbl_carver *carver, const rbl_strike *strike, float strength);
