/// The time limit. Any hook slows every instruction, so a timer's signal sets one only once the time is up.
#pragma once

#include "lua/sandbox/state.h"

void deadline_open(lua_State *L);
void deadline_close(script *self);
