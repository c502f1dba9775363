/// The part of Lua's standard library that a scene may use, and the error for an undefined global.
#pragma once

#include "lua/sandbox/state.h"

void sandbox_open(lua_State *L);
