/// Versions of pairs, next and table.sort whose order depends only on the values.
#pragma once

#include "lua/sandbox/state.h"

void order_open(lua_State *L);
