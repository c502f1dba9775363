/// param: values that the command line may change.
#include <string.h>

#include "lua/bindings/binding.h"
#include "lua/bindings/scene/setup.h"
#include "lua/sandbox/errors.h"

/// Pushes the name in "name=value".
static const char *push_name(lua_State *L, const char *param) {
    return lua_pushlstring(L, param, strcspn(param, "="));
}

void params_check_form(lua_State *L) {
    script_strings params = script_of(L)->def->params;
    for (size_t i = 0; i < params.count; i++)
        if (params.items[i][0] == '=' || !strchr(params.items[i], '='))
            raise_bad_input(L, "--param takes name=value, got '%s'", params.items[i]);
}

void params_check_read(lua_State *L) {
    script_strings params = script_of(L)->def->params;
    for (size_t i = 0; i < params.count; i++, lua_pop(L, 2)) {
        rbl_suggestion suggestion = {.typed = push_name(L, params.items[i])};
        if (store_get(L, STORE_PARAMS, suggestion.typed) != LUA_TNIL) continue;
        suggest_keys(L, store_push(L, STORE_PARAMS), &suggestion);
        const char *hint =
            suggestion.nearest ? lua_pushfstring(L, " (did you mean '%s'?)", suggestion.nearest) : "";
        raise_bad_input(L, "the scene never reads --param '%s'%s", suggestion.typed, hint);
    }
}

/// The last value given for a name, or NULL.
static const char *given_value(const script *self, const char *name) {
    size_t length = strlen(name);
    for (size_t i = self->def->params.count; i-- > 0;) {
        const char *param = self->def->params.items[i];
        if (strncmp(param, name, length) == 0 && param[length] == '=') return param + length + 1;
    }
    return NULL;
}

static bool push_number(lua_State *L, const char *text) {
    return lua_stringtonumber(L, text) && isfinite(lua_tonumber(L, -1));
}

static bool push_boolean(lua_State *L, const char *text) {
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1", NULL};
    int word = rbl_choose(words, "", text, NULL);
    lua_pushboolean(L, word % 2);
    return word >= 0;
}

/// Pushes "x,y,z" as a vector.
static bool push_vector(lua_State *L, const char *text) {
    lua_createtable(L, 3, 0);
    for (int i = 1; i <= 3; i++) {
        size_t length = strcspn(text, ",");
        if ((text[length] == ',') != (i < 3) || !push_number(L, lua_pushlstring(L, text, length)))
            return false;
        lua_rawseti(L, -3, i);
        lua_pop(L, 1);
        text += length + 1;
    }
    store_push(L, STORE_VECTOR);
    lua_setmetatable(L, -2);
    return true;
}

static int call_param(lua_State *L) {
    enum { DEFAULT = 2 };
    binding_limit_arguments(L, DEFAULT);
    const char *name = read_string(L, 1, "the name");
    double unused[3];
    int type = lua_type(L, DEFAULT);
    if (type != LUA_TNUMBER && type != LUA_TSTRING && type != LUA_TBOOLEAN &&
        !to_numbers(L, DEFAULT, 3, unused))
        raise_wrong_value(L, DEFAULT, "the default", "a number, a string, true, false or a vector");
    lua_pushboolean(L, true);
    store_set(L, STORE_PARAMS, name);

    const char *text = given_value(script_of(L), name), *wanted = NULL;
    if (!text) return 1;
    if (type == LUA_TSTRING) lua_pushstring(L, text);
    if (type == LUA_TNUMBER && !push_number(L, text)) wanted = "a number";
    if (type == LUA_TBOOLEAN && !push_boolean(L, text)) wanted = "true or false";
    if (type == LUA_TTABLE && !push_vector(L, text)) wanted = "three numbers, x,y,z";
    if (wanted) raise_bad_input(L, "--param %s must be %s, got '%s'", name, wanted, text);
    if (type == LUA_TNUMBER && !lua_isinteger(L, DEFAULT)) lua_pushnumber(L, lua_tonumber(L, -1));
    return 1;
}

const binding param_calls[] = {
    {"param", call_param, .summary = "A default, or what --param gives for the name, in the default's type.",
     .takes = "name: string, default: T", .gives = "T"},
    {0},
};
