/// Taking one node forward in time.
#pragma once

#include "core/systems/heat/state.h"

/// Warms, cools, burns and melts it up to this beat, under the exposure that it has now. Takes any node, and
/// makes none.
void rbl_node_catch_up(rbl_thermal *thermal, uint32_t index);

/// The update that it is due for: it catches up, acts on its part and its neighbours, and sets the next.
void rbl_node_update(rbl_thermal *thermal, uint32_t index);

/// Ends its fire, its emitter and its updates.
void rbl_node_halt(rbl_thermal *thermal, uint32_t index);
