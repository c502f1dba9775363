/// The fields that give a part a coat and rebar.
#pragma once

#include "lua/bindings/building/building.h"

/// Of a part_request. They go on to `part_options`.
extern const option layer_options[];

/// Reads the coat and the rebar that a request was given into its `def`.
void read_layers(lua_State *L, part_request *request);
