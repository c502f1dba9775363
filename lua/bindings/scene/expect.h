/// expect, expect.equal and expect.near: checks that are recorded, and let the scene carry on.
#pragma once

#include "lua/sandbox/state.h"

void expect_open(lua_State *L);
