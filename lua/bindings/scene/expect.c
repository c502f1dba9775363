#include "lua/bindings/scene/expect.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/errors.h"

enum { MOST_EXPECTATIONS = 200000, DEEPEST_COMPARISON = 32, FRAMES_OF_A_SITE = 4, DEEPEST_CALLER = 200 };

/// Takes in the callers, so that each use of a scene's own helper is a site. The deeper levels of a function
/// that calls itself add nothing, since their number goes by the data.
static uint64_t site_of_caller(lua_State *L) {
    const void *functions[FRAMES_OF_A_SITE];
    uint64_t site = 0;
    lua_Debug frame;
    for (int level = 1, count = 0; level < DEEPEST_CALLER && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Slf", &frame);
        const void *function = lua_topointer(L, -1);
        lua_pop(L, 1);
        bool is_new = frame.source[0] == '@';
        for (int i = 0; i < count; i++) is_new &= functions[i] != function;
        if (!is_new) continue;
        int lines[] = {frame.linedefined, frame.currentline};
        site = XXH64(lines, sizeof lines, XXH64(frame.source, frame.srclen, site));
        functions[count++] = function;
        if (count == FRAMES_OF_A_SITE) break;
    }
    return site;
}

/// Records a check, whose label may be NULL, and returns to Lua whether it passed.
static int record(lua_State *L, bool passed, const char *label, const char *detail) {
    script *self = script_of(L);
    if (self->expectations.count == MOST_EXPECTATIONS)
        raise_over_limit(L, "the scene passed the limit of %d expectations", MOST_EXPECTATIONS);
    script_place place = place_of_caller(L);
    script_expectation expectation = {
        .label = keep_text(L, label ? label : lua_pushfstring(L, "line %d", (int)place.line)),
        .file = place.file,
        .line = place.line,
        .site = site_of_caller(L),
        .time = rbl_world_time(self->world),
        .passed = passed,
    };
    expectation.detail = keep_text(L, detail);
    LIST_PUSH(L, self->expectations, expectation);
    self->is_scene = true;
    lua_pushboolean(L, passed);
    return 1;
}

/// Checks that there are `values` arguments and then at most a label, which it returns. A zero byte in the
/// label is spelt out.
static const char *read_label(lua_State *L, int values) {
    if (lua_gettop(L) < values)
        raise_bad_input(L, "takes %d value%s and a label, got %d", values, values == 1 ? "" : "s",
                        lua_gettop(L));
    binding_limit_arguments(L, values + 1);
    if (lua_isnoneornil(L, values + 1)) return NULL;
    if (lua_type(L, values + 1) != LUA_TSTRING) raise_wrong_value(L, values + 1, "the label", "a string");
    size_t length;
    const char *label = lua_tolstring(L, values + 1, &length);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (size_t i = 0; i < length; i++)
        label[i] ? luaL_addlstring(&text, label + i, 1) : luaL_addstring(&text, "\\0");
    luaL_pushresult(&text);
    return lua_tostring(L, -1);
}

static int call_expect(lua_State *L) {
    lua_remove(L, 1); // The table `expect` itself.
    const char *label = read_label(L, 1);
    if (lua_isfunction(L, 1) || (!label && lua_type(L, 1) == LUA_TSTRING))
        raise_bad_input(L, "got %s for the condition, so it could never fail", describe_value(L, 1));
    return record(L, lua_toboolean(L, 1), label, "");
}

static size_t count_keys(lua_State *L, int table) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    return count;
}

/// Tables are equal if their contents are.
static bool are_equal(lua_State *L, int a, int b, int depth) {
    if (lua_compare(L, a, b, LUA_OPEQ)) return true;
    if (!lua_istable(L, a) || !lua_istable(L, b) || count_keys(L, a) != count_keys(L, b)) return false;
    if (depth == DEEPEST_COMPARISON)
        raise_bad_input(L, "cannot compare tables that are nested more than %d deep", DEEPEST_COMPARISON);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int top = lua_gettop(L);
    bool equal = true;
    for (lua_pushnil(L); equal && lua_next(L, a); lua_pop(L, 2)) {
        lua_pushvalue(L, -2);
        lua_rawget(L, b);
        equal = are_equal(L, top + 2, top + 3, depth + 1);
    }
    lua_settop(L, top);
    return equal;
}

static const char *push_difference(lua_State *L) {
    const char *got = describe_value(L, 1);
    return lua_pushfstring(L, "got %s, expected %s", got, describe_value(L, 2));
}

static int call_equal(lua_State *L) {
    const char *label = read_label(L, 2);
    bool passed = are_equal(L, 1, 2, 0);
    return record(L, passed, label, passed ? "" : push_difference(L));
}

static double distance_between_arguments(lua_State *L) {
    if (lua_type(L, 2) == LUA_TNUMBER) {
        if (lua_type(L, 1) != LUA_TNUMBER)
            raise_wrong_value(L, 1, "the first value", "a number like the second");
        return fabs(lua_tonumber(L, 1) - lua_tonumber(L, 2));
    }
    double a[3], b[3], sum = 0;
    if (!to_numbers(L, 2, 3, b)) raise_wrong_value(L, 2, "the second value", "a number or a vector");
    if (!to_numbers(L, 1, 3, a)) raise_wrong_value(L, 1, "the first value", "a vector like the second");
    for (int i = 0; i < 3; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(sum);
}

static int call_near(lua_State *L) {
    double tolerance;
    option_read(L, 3, &(option){.name = "the tolerance", .type = OPTION_DOUBLE, .max = INFINITY}, &tolerance);
    const char *label = read_label(L, 3);
    if (distance_between_arguments(L) <= tolerance) return record(L, true, label, "");
    const char *difference = push_difference(L);
    return record(L, false, label, lua_pushfstring(L, "%s within %s", difference, describe_value(L, 3)));
}

static int unknown_check(lua_State *L) {
    raise_unknown_key(L, "kind of expect", read_string(L, 2, "the kind of expect"), 1);
}

const binding expect_calls[] = {
    {"expect", call_expect, .summary = "Checks that a condition holds.",
     .takes = "condition: any, label?: string", .gives = "boolean"},
    {"expect.equal", call_equal, .summary = "Checks that two values are equal.",
     .takes = "got: any, expected: any, label?: string", .gives = "boolean"},
    {"expect.near", call_near, .summary = "Checks that two are within a tolerance.",
     .takes = "got: number|Triple, expected: number|Triple, tolerance: number, label?: string",
     .gives = "boolean"},
    {0},
};

void expect_open(lua_State *L) {
    lua_newtable(L);
    for (const binding *call = expect_calls + 1; call->name; call++) {
        binding_push(L, call, false);
        lua_setfield(L, -2, call->name + sizeof "expect");
    }
    lua_newtable(L);
    binding_push(L, expect_calls, false);
    lua_setfield(L, -2, "__call");
    lua_pushcfunction(L, unknown_check);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_setglobal(L, "expect");
}
