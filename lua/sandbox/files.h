/// The files that a scene reads: itself, its modules and its data.
#pragma once

#include "lua/sandbox/state.h"

/// Pushes the function that a file of Lua source compiles to, and lists the file among the scene's.
void files_load(lua_State *L, const char *path);

/// The path of a file that the calling line names, which is relative to that line's own file. Lists it.
const char *files_locate(lua_State *L, const char *name);

/// The path of a file that `file` names, which is relative to that file. Lists it.
const char *files_beside(lua_State *L, const char *file, const char *name);
