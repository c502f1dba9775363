#include "lua/sandbox/text.h"

#include <string.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/errors.h"

/// Tables, functions and coroutines are numbered in the order in which they are first turned into text.
static lua_Integer number_of(lua_State *L, int index) {
    int numbers = store_push(L, STORE_NUMBERS);
    lua_pushvalue(L, index);
    lua_rawget(L, numbers);
    lua_Integer number = lua_tointeger(L, -1);
    if (!number) {
        number = ++script_of(L)->values_numbered;
        lua_pushvalue(L, index);
        lua_pushinteger(L, number);
        lua_rawset(L, numbers);
    }
    lua_pop(L, 2);
    return number;
}

/// The sign of a NaN depends on the processor.
static bool is_nan(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TNUMBER && isnan(lua_tonumber(L, index));
}

static bool would_show_address(lua_State *L, int index) {
    if (lua_type(L, index) < LUA_TTABLE) return false;
    if (luaL_getmetafield(L, index, "__tostring") == LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

const char *text_push(lua_State *L, int index, size_t *length) {
    index = lua_absindex(L, index);
    if (is_nan(L, index))
        lua_pushliteral(L, "nan");
    else if (would_show_address(L, index))
        lua_pushfstring(L, "%s: #%I", luaL_typename(L, index), number_of(L, index));
    else
        luaL_tolstring(L, index, NULL);
    return lua_tolstring(L, -1, length);
}

int text_concatenate(lua_State *L) {
    text_push(L, 1, NULL);
    text_push(L, 2, NULL);
    lua_concat(L, 2);
    return 1;
}

static int stable_tostring(lua_State *L) {
    luaL_checkany(L, 1);
    text_push(L, 1, NULL);
    return 1;
}

static int stable_format(lua_State *L) {
    size_t length;
    const char *format = luaL_checklstring(L, 1, &length), *end = format + length;
    int argument = 1;
    for (const char *at = format; at < end && argument < lua_gettop(L); at++) {
        if (*at != '%' || *++at == '%') continue;
        at += strspn(at, "-+ #0123456789.");
        argument++;
        if (*at == 'p') raise_bad_input(L, "format: '%%p' gives an address, which changes from run to run");
        if (*at == 's')
            text_push(L, argument, NULL);
        else if (is_nan(L, argument))
            lua_pushnumber(L, (double)NAN);
        else
            continue;
        lua_replace(L, argument);
    }
    return call_original(L);
}

static int print_line(lua_State *L) {
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        text_push(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    const script_def *def = script_of(L)->def;
    if (def->print) def->print(def->context, lua_tostring(L, -1), lua_rawlen(L, -1));
    return 0;
}

void text_open(lua_State *L) {
    lua_register(L, "tostring", stable_tostring);
    lua_register(L, "print", print_line);
    replace_original(L, "string", "format", stable_format);
}
