#include "lua/sandbox/sandbox.h"

#include <lualib.h>
#include <string.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/limits.h"
#include "lua/sandbox/maths.h"
#include "lua/sandbox/order.h"
#include "lua/sandbox/text.h"

static const luaL_Reg libraries[] = {
    {LUA_GNAME, luaopen_base},
    {LUA_COLIBNAME, luaopen_coroutine},
    {LUA_TABLIBNAME, luaopen_table},
    {LUA_STRLIBNAME, luaopen_string},
    {LUA_MATHLIBNAME, luaopen_math},
    {LUA_UTF8LIBNAME, luaopen_utf8},
    {0},
};

static const struct {
    const char *name, *reason;
} missing_globals[] = {
    {"io", "a scene cannot touch files; use print, param or require"},
    {"os", "a scene must run the same everywhere; use now() for the time and param for settings"},
    {"debug", "it could reach outside the sandbox"},
    {"package", "require finds Lua files beside the scene and in --include folders"},
    {"dofile", "use require"},
    {"loadfile", "use require"},
    {"warn", "use print"},
    {"unpack", "in Lua 5.4 it is table.unpack"},
    {0},
};

static void suggest_variables(lua_State *L, rbl_suggestion *suggestion) {
    lua_Debug frame;
    if (!lua_getstack(L, 1, &frame)) return;
    const char *name;
    for (int i = 1; (name = lua_getlocal(L, &frame, i)); i++, lua_pop(L, 1))
        if (name[0] != '(') rbl_suggestion_offer(suggestion, name);
    lua_getinfo(L, "f", &frame);
    for (int i = 1; (name = lua_getupvalue(L, -1, i)); i++, lua_pop(L, 1))
        rbl_suggestion_offer(suggestion, name);
}

static int undefined_global(lua_State *L) {
    rbl_suggestion suggestion = {.typed = text_push(L, 2, NULL)};
    for (size_t i = 0; missing_globals[i].name; i++)
        if (strcmp(missing_globals[i].name, suggestion.typed) == 0)
            raise_bad_input(L, "'%s' is not available: %s", suggestion.typed, missing_globals[i].reason);
    suggest_variables(L, &suggestion);
    suggest_keys(L, 1, &suggestion);
    if (suggestion.nearest)
        raise_bad_input(L, "undefined global '%s' (did you mean '%s'?)", suggestion.typed,
                        suggestion.nearest);
    raise_bad_input(L, "undefined global '%.200s'", suggestion.typed);
}

/// When garbage is collected may differ between runs, so a scene must not be able to see it happen.
static int guarded_setmetatable(lua_State *L) {
    if (lua_istable(L, 2)) {
        lua_pushliteral(L, "__gc");
        if (lua_rawget(L, 2) != LUA_TNIL)
            raise_bad_input(L, "setmetatable: __gc is not available: when it runs changes from run to run");
        lua_pushliteral(L, "__mode");
        lua_pushnil(L);
        lua_rawset(L, 2);
        lua_pop(L, 1);
    }
    return call_original(L);
}

static int guarded_collectgarbage(lua_State *L) {
    if (strcmp(luaL_optstring(L, 1, "collect"), "collect") != 0)
        raise_bad_input(L, "collectgarbage: only \"collect\" is available: the rest changes from run to run");
    return call_original(L);
}

/// Bytecode is not checked when it is loaded, and can crash Lua.
static int load_text(lua_State *L) {
    enum { MODE = 3 };
    if (lua_gettop(L) < MODE) lua_settop(L, MODE);
    lua_pushliteral(L, "t");
    lua_replace(L, MODE);
    int results = call_original(L);
    limits_check(L);
    return results;
}

void sandbox_open(lua_State *L) {
    for (const luaL_Reg *library = libraries; library->name; library++) {
        luaL_requiref(L, library->name, library->func, true);
        lua_pop(L, 1);
    }
    for (size_t i = 0; missing_globals[i].name; i++) {
        lua_pushnil(L);
        lua_setglobal(L, missing_globals[i].name);
    }
    lua_getglobal(L, LUA_STRLIBNAME);
    lua_pushnil(L);
    lua_setfield(L, -2, "dump");
    replace_original(L, LUA_GNAME, "setmetatable", guarded_setmetatable);
    replace_original(L, LUA_GNAME, "collectgarbage", guarded_collectgarbage);
    replace_original(L, LUA_GNAME, "load", load_text);
    limits_open(L);
    maths_open(L);
    order_open(L);
    text_open(L);

    lua_pushglobaltable(L);
    lua_newtable(L);
    lua_pushcfunction(L, undefined_global);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pop(L, 2);
}
