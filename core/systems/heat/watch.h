/// Noticing that parts have come, gone or moved, for far less than a survey costs.
#pragma once

#include "core/systems/heat/state.h"

rbl_watch rbl_watch_begin(const rbl_thermal *thermal, rbl_bounds bounds);

/// Whether the parts in an emitter's watch no longer lie as they did, or one that it links to was restored.
bool rbl_watch_has_changed(const rbl_thermal *thermal, const rbl_emitter *emitter, rbl_watch *watch);
