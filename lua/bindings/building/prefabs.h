/// Walls, floors, stairs, trees and houses.
#pragma once

#include "lua/sandbox/state.h"

/// Gives the prelude its own copy of the standard library. Its files are compiled when first needed.
void prefabs_open(lua_State *L);
