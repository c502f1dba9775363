#include "lua/bindings/vector.h"

#include <stdio.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/text.h"

/// Arithmetic keeps Lua's precision, which is more than the core's.
typedef struct {
    double at[3];
} triple;

static int push_triple(lua_State *L, triple v) {
    lua_createtable(L, 3, 0);
    for (int i = 0; i < 3; i++) {
        lua_pushnumber(L, v.at[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, STORE_VECTOR);
    lua_setmetatable(L, -2);
    return 1;
}

void vector_push(lua_State *L, rbl_vec3 v) { push_triple(L, (triple){{v.x, v.y, v.z}}); }

static triple read_triple(lua_State *L, int index, const char *name) {
    triple v;
    if (!to_numbers(L, index, 3, v.at)) raise_wrong_value(L, index, name, "a vector");
    return v;
}

static triple read_self(lua_State *L) {
    if (lua_gettop(L) == 0)
        raise_bad_input(L, "call it with a colon, as in v:%s()", binding_running(L)->name);
    return read_triple(L, 1, "the value before the colon");
}

/// A number stands for the vector that has it three times.
static triple read_factor(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TNUMBER) return read_triple(L, index, "a factor that is not a number");
    double number = lua_tonumber(L, index);
    return (triple){{number, number, number}};
}

static double dot(triple a, triple b) { return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2]; }

static int call_vec(lua_State *L) {
    if (lua_gettop(L) == 0) return push_triple(L, (triple){{0}});
    if (lua_gettop(L) == 1 && lua_istable(L, 1)) return push_triple(L, read_triple(L, 1, "the list"));
    binding_limit_arguments(L, 3);
    static const char *const axes[] = {"x", "y", "z"};
    triple v;
    for (int i = 0; i < 3; i++) v.at[i] = read_number(L, i + 1, axes[i]);
    return push_triple(L, v);
}

static int vector_add(lua_State *L) {
    triple a = read_triple(L, 1, "each side of +"), b = read_triple(L, 2, "each side of +");
    return push_triple(L, (triple){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}});
}

static int vector_subtract(lua_State *L) {
    triple a = read_triple(L, 1, "each side of -"), b = read_triple(L, 2, "each side of -");
    return push_triple(L, (triple){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}});
}

static int vector_multiply(lua_State *L) {
    triple a = read_factor(L, 1), b = read_factor(L, 2);
    return push_triple(L, (triple){{a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]}});
}

static int vector_divide(lua_State *L) {
    triple a = read_factor(L, 1), b = read_factor(L, 2);
    return push_triple(L, (triple){{a.at[0] / b.at[0], a.at[1] / b.at[1], a.at[2] / b.at[2]}});
}

static int vector_negate(lua_State *L) {
    triple v = read_triple(L, 1, "what follows -");
    return push_triple(L, (triple){{-v.at[0], -v.at[1], -v.at[2]}});
}

static int vector_equal(lua_State *L) {
    triple a, b;
    lua_pushboolean(L, to_numbers(L, 1, 3, a.at) && to_numbers(L, 2, 3, b.at) && a.at[0] == b.at[0] &&
                           a.at[1] == b.at[1] && a.at[2] == b.at[2]);
    return 1;
}

static int vector_tostring(lua_State *L) {
    triple v = read_triple(L, 1, "the value");
    for (int i = 0; i < 3; i++) v.at[i] = isnan(v.at[i]) ? (double)NAN : v.at[i] + 0.0; // No "-nan" or "-0".
    char text[64];
    snprintf(text, sizeof text, "{%.7g, %.7g, %.7g}", v.at[0], v.at[1], v.at[2]);
    lua_pushstring(L, text);
    return 1;
}

static int vector_length(lua_State *L) {
    triple v = read_self(L);
    lua_pushnumber(L, sqrt(dot(v, v)));
    return 1;
}

static int vector_dot(lua_State *L) {
    triple a = read_self(L);
    lua_pushnumber(L, dot(a, read_triple(L, 2, "the argument")));
    return 1;
}

static int vector_cross(lua_State *L) {
    triple a = read_self(L), b = read_triple(L, 2, "the argument");
    return push_triple(L,
                       (triple){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                                 a.at[0] * b.at[1] - a.at[1] * b.at[0]}});
}

static int vector_normalized(lua_State *L) {
    triple v = read_self(L);
    double length = sqrt(dot(v, v));
    for (int i = 0; i < 3 && length > 0; i++) v.at[i] /= length;
    return push_triple(L, v);
}

/// 1, 2 or 3 if the key in a metamethod's second argument is "x", "y" or "z", and otherwise 0.
static int axis_of_key(lua_State *L) {
    size_t length;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : NULL;
    return key && length == 1 && key[0] >= 'x' && key[0] <= 'z' ? key[0] - 'x' + 1 : 0;
}

/// Its upvalue is the table of methods. Keys that are not strings give nil, which ends ipairs.
static int vector_index(lua_State *L) {
    int axis = axis_of_key(L);
    if (axis) {
        lua_rawgeti(L, 1, axis);
        return 1;
    }
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL || lua_type(L, 2) != LUA_TSTRING) return 1;
    raise_unknown_key(L, "vector field", lua_tostring(L, 2), lua_upvalueindex(1));
}

static int vector_set(lua_State *L) {
    int axis = axis_of_key(L);
    if (!axis) raise_bad_input(L, "a vector has only x, y and z, so %s cannot be set", describe_value(L, 2));
    read_number(L, 3, lua_tostring(L, 2));
    lua_rawseti(L, 1, axis);
    return 0;
}

const binding vector_methods[] = {
    {"length", vector_length, .summary = "Its length.", .gives = "number"},
    {"dot", vector_dot, .summary = "The dot product with another.", .takes = "other: Triple",
     .gives = "number"},
    {"cross", vector_cross, .summary = "The cross product with another.", .takes = "other: Triple",
     .gives = "Vector"},
    {"normalized", vector_normalized, .summary = "The unit vector along it. Zero stays zero.",
     .gives = "Vector"},
    {0},
};

const binding vector_calls[] = {
    {"vec", call_vec, .summary = "A vector, from x, y, z or a list.",
     .takes = "x?: number|Triple, y?: number, z?: number", .gives = "Vector"},
    {0},
};

void vector_open(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__add", vector_add},           {"__sub", vector_subtract},
        {"__mul", vector_multiply},      {"__div", vector_divide},
        {"__unm", vector_negate},        {"__eq", vector_equal},
        {"__tostring", vector_tostring}, {"__concat", text_concatenate},
        {"__newindex", vector_set},      {0},
    };
    int metatable = store_push(L, STORE_VECTOR);
    luaL_setfuncs(L, metamethods, 0);
    lua_newtable(L);
    bindings_register(L, vector_methods, true);
    lua_pushcclosure(L, vector_index, 1);
    lua_setfield(L, metatable, "__index");
    lua_pushliteral(L, "vector");
    lua_setfield(L, metatable, "__metatable");
    lua_pop(L, 1);
    binding_push(L, vector_calls, false);
    lua_setglobal(L, vector_calls->name);
}
