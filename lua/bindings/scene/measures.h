/// measure and budget: what `rubble bench` reports on its own, and what it enforces.
#pragma once

#include "lua/bindings/binding.h"

extern const binding measure_calls[];

/// Checks those that were declared while loading, now that the duration and the presets are known.
void measures_settle(lua_State *L);
