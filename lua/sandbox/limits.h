/// The limit on memory, and the guards that keep a scene from catching any limit.
#pragma once

#include "lua/sandbox/state.h"

/// Lua's allocator. It refuses to take Lua and the world together past the limit.
void *limits_allocate(void *context, void *block, size_t old_size, size_t new_size);

/// Replaces pcall, xpcall and the like by versions that let a limit through.
void limits_open(lua_State *L);

/// The error that has ended the scene for good, or NULL.
const rbl_error *limits_fatal(script *self);

/// Raises that error, if there is one.
void limits_check(lua_State *L);

/// The world, allowed the memory that Lua leaves. Hand the result of the call to `world_changed`.
rbl_world *world_to_change(lua_State *L);

/// Notes the memory that the world now takes, and raises `error` unless `ok`.
void world_changed(lua_State *L, bool ok, const rbl_error *error);
