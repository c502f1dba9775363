/// The call model{}.
#pragma once

#include "lua/bindings/binding.h"

extern const binding model_calls[];

/// Pushes a function that is the whole scene of a script whose file is a model.
void models_push_scene(lua_State *L);
