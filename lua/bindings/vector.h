/// Vectors: lists of three numbers that also have .x, .y, .z, arithmetic and methods.
#pragma once

#include "lua/sandbox/state.h"

void vector_open(lua_State *L);
void vector_push(lua_State *L, rbl_vec3 v);
