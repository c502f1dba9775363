#include "lua/sandbox/limits.h"

#include <stdlib.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/errors.h"

enum { BYTES_PER_MB = 1 << 20 };

static size_t memory_left(const script *self) {
    size_t used = self->limits.lua_bytes + self->limits.world_bytes, limit = self->def->world.max_memory;
    return used < limit ? limit - used : 0;
}

/// After a refusal, Lua collects its garbage and asks once more. Unless that succeeds, the refusal stands.
static void note_growth(script *self, size_t size, bool was_granted) {
    if (!self->limits.refused_bytes)
        self->limits.refused_bytes = was_granted ? 0 : size;
    else
        self->limits.refused_bytes = was_granted && size == self->limits.refused_bytes ? 0 : SIZE_MAX;
}

void *limits_allocate(void *context, void *block, size_t old_size, size_t new_size) {
    script *self = context;
    if (!block) old_size = 0; // Lua passes the kind of object there.
    void *moved = NULL;
    if (new_size == 0)
        free(block);
    else if (new_size <= old_size || new_size - old_size <= memory_left(self))
        moved = realloc(block, new_size);
    if (new_size > old_size) note_growth(self, new_size, moved != NULL);
    if (moved || new_size == 0) self->limits.lua_bytes += new_size - old_size;
    return moved;
}

const rbl_error *limits_fatal(script *self) {
    rbl_error *fatal = &self->limits.fatal;
    if (fatal->status == RBL_OK && self->limits.refused_bytes) {
        size_t limit = self->def->world.max_memory;
        if (limit == SIZE_MAX)
            rbl_fail(fatal, RBL_OVER_LIMIT, "the scene needs more memory than this machine has");
        else
            rbl_fail(fatal, RBL_OVER_LIMIT, "the scene passed the memory limit of %zu MB (see --max-memory)",
                     limit / BYTES_PER_MB);
        place_prefix((script_place){.file = self->def->path}, fatal);
    }
    return fatal->status == RBL_OK ? NULL : fatal;
}

void limits_check(lua_State *L) {
    if (!limits_fatal(script_of(L))) return;
    lua_pushnil(L);
    lua_error(L);
}

rbl_world *world_to_change(lua_State *L) {
    script *self = script_of(L);
    // The world cannot try again as Lua does, so garbage must never hold more than half of its room.
    size_t lua_bytes = self->limits.lua_bytes, live_bytes = self->limits.live_bytes;
    if (lua_bytes > live_bytes && lua_bytes - live_bytes > memory_left(self)) {
        lua_gc(L, LUA_GCCOLLECT);
        self->limits.live_bytes = self->limits.lua_bytes;
    }
    rbl_world_set_max_memory(self->world, self->limits.world_bytes + memory_left(self));
    return self->world;
}

void world_changed(lua_State *L, bool ok, const rbl_error *error) {
    script *self = script_of(L);
    self->limits.world_bytes = rbl_world_memory(self->world).bytes;
    if (!ok) raise_error(L, error);
}

/// Ends a protected call whose results lie above `below` stack slots, the last of which holds `true`.
static int finish_protected_call(lua_State *L, int status, lua_KContext below) {
    limits_check(L);
    if (status == LUA_OK || status == LUA_YIELD) return lua_gettop(L) - (int)below + 1;
    lua_pushboolean(L, false);
    lua_insert(L, -2);
    return 2;
}

static int guarded_pcall(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushboolean(L, true);
    lua_insert(L, 1);
    int status = lua_pcallk(L, lua_gettop(L) - 2, LUA_MULTRET, 0, 1, finish_protected_call);
    return finish_protected_call(L, status, 1);
}

/// The scene's handler must not see a limit: it would run inside the hook, where nothing can stop it.
static int guarded_handler(lua_State *L) {
    if (limits_fatal(script_of(L))) return 1;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static int guarded_xpcall(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, guarded_handler, 1);
    lua_pushboolean(L, true);
    lua_remove(L, 2);
    lua_rotate(L, 1, 2); // handler, true, function, arguments
    int status = lua_pcallk(L, lua_gettop(L) - 3, LUA_MULTRET, 1, 2, finish_protected_call);
    return finish_protected_call(L, status, 2);
}

static int guarded_original(lua_State *L) {
    int results = call_original(L);
    limits_check(L);
    return results;
}

void limits_open(lua_State *L) {
    lua_register(L, "pcall", guarded_pcall);
    lua_register(L, "xpcall", guarded_xpcall);
    replace_original(L, "coroutine", "resume", guarded_original);
    replace_original(L, "coroutine", "close", guarded_original);
}
