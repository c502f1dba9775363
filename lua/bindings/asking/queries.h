/// Questions about the world.
#pragma once

#include "lua/sandbox/state.h"

void queries_open(lua_State *L);
