/// Reading a sprite.json, which holds fields of sprite{}.
#pragma once

#include "lua/sandbox/state.h"

/// Pushes a table of the file's fields, less those that the table at `given` has, and returns its index.
int sprite_file_push(lua_State *L, const char *path, int given);
