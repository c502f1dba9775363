#include "lua/sandbox/state.h"

#include <string.h>

#include "lua/sandbox/limits.h"

enum { FIRST_CAPACITY = 16 };

void *grow_list(lua_State *L, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    script *self = script_of(L);
    size_t wanted = count ? count + count / 2 : FIRST_CAPACITY;
    void *grown = limits_allocate(self, items, count * item_size, wanted * item_size);
    if (!grown) {
        lua_gc(L, LUA_GCCOLLECT);
        grown = limits_allocate(self, items, count * item_size, wanted * item_size);
    }
    if (!grown) limits_check(L);
    *capacity = wanted;
    return grown;
}

void stores_create(lua_State *L) {
    for (int which = STORE_KEPT; which < STORE_END; which++) {
        lua_newtable(L);
        if (which == STORE_KEY_ORDERS || which == STORE_NUMBERS) {
            lua_newtable(L);
            lua_pushliteral(L, "k");
            lua_setfield(L, -2, "__mode");
            lua_setmetatable(L, -2);
        }
        lua_rawseti(L, LUA_REGISTRYINDEX, which);
    }
}

int store_get(lua_State *L, store which, const char *key) {
    int type = lua_getfield(L, store_push(L, which), key);
    lua_remove(L, -2);
    return type;
}

void store_set(lua_State *L, store which, const char *key) {
    store_push(L, which);
    lua_insert(L, -2);
    lua_setfield(L, -2, key);
    lua_pop(L, 1);
}

const char *keep_text(lua_State *L, const char *text) {
    if (!text) return NULL;
    if (store_get(L, STORE_KEPT, text) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushstring(L, text);
        lua_pushvalue(L, -1);
        store_set(L, STORE_KEPT, text);
    }
    const char *kept = lua_tostring(L, -1);
    lua_pop(L, 1);
    return kept;
}

void *keep_bytes(lua_State *L, const void *bytes, size_t size) {
    if (size == 0) return NULL;
    int kept = store_push(L, STORE_KEPT);
    void *copy = memcpy(push_scratch(L, 1, size), bytes, size);
    lua_pushvalue(L, -1);
    lua_rawset(L, kept);
    lua_pop(L, 1);
    return copy;
}
