/// Values as text, with no addresses in it: tostring, string.format and print.
#pragma once

#include "lua/sandbox/state.h"

void text_open(lua_State *L);

/// Pushes and returns what `tostring` gives. `length` may be NULL.
const char *text_push(lua_State *L, int index, size_t *length);

/// A __concat that joins both sides as text.
int text_concatenate(lua_State *L);
