#include "lua/bindings/binding.h"

#include "lua/sandbox/errors.h"

void binding_push(lua_State *L, const binding *call, bool is_method) {
    lua_pushlightuserdata(L, (void *)call);
    lua_pushboolean(L, is_method);
    lua_pushcclosure(L, call->function, 2);
}

void bindings_register(lua_State *L, const binding *calls, bool are_methods) {
    for (const binding *call = calls; call->name; call++) {
        binding_push(L, call, are_methods);
        lua_setfield(L, -2, call->name);
    }
}

const binding *binding_at(lua_State *L, int index) {
    // No other C function has a light userdata for its first upvalue.
    if (!lua_iscfunction(L, index) || !lua_getupvalue(L, index, 1)) return NULL;
    const binding *call = lua_islightuserdata(L, -1) ? lua_touserdata(L, -1) : NULL;
    lua_pop(L, 1);
    return call;
}

int binding_read(lua_State *L, void *request) {
    const binding *call = binding_running(L);
    int table = binding_is_method(L) ? 2 : 1;
    if (lua_gettop(L) < table) lua_newtable(L);
    if (!lua_istable(L, table) || lua_gettop(L) > table)
        raise_bad_input(L, "takes one table of named fields, as in %s { %s = ... }", call->name,
                        call->options[0].name);
    options_read(L, table, call->options, NULL, request);
    return table;
}

void binding_limit_arguments(lua_State *L, int most) {
    if (lua_gettop(L) <= most) return;
    int self = binding_is_method(L);
    raise_bad_input(L, "takes %d argument%s, got %d", most - self, most - self == 1 ? "" : "s",
                    lua_gettop(L) - self);
}

void replace_original(lua_State *L, const char *library, const char *name, lua_CFunction replacement) {
    lua_getglobal(L, library);
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, replacement, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}
