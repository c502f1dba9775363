/// Lua's `math` and `^`, on the core's functions and random streams in place of the C library's.
#pragma once

#include "lua/sandbox/state.h"

void maths_open(lua_State *L);

/// Restarts math.random from the world's seed, unless the scene has chosen its own.
void maths_follow_seed(script *self);
