/// The field `hollow` of a part.
#pragma once

#include "lua/bindings/binding.h"

extern const option hollow_options[];

/// Takes true, false or a table. What it pushes keeps the name of the contents alive.
rbl_hollow read_hollow(lua_State *L, int index);

/// leaks and pools; and a part's methods for its contents and its fuse.
extern const binding fluid_calls[], filling_methods[];
