#include "lua/sandbox/maths.h"
#include "lua/bindings/scene/setup.h"

#include <lualib.h>

/// The linker sends Lua's calls of pow here (--wrap=pow).
double __wrap_pow(double x, double y); // NOLINT(clang-diagnostic-reserved-identifier): the linker's name
double __wrap_pow(double x, double y) { return rbl_pow(x, y); }

static const struct {
    const char *name;
    double (*function)(double);
} unary_functions[] = {
    {"sin", rbl_sin},   {"cos", rbl_cos}, {"tan", rbl_tan},     {"asin", rbl_asin},
    {"acos", rbl_acos}, {"exp", rbl_exp}, {"log10", rbl_log10},
};

/// Left over from Lua 5.2 in some builds of Lua and not in others.
static const char *const removed_functions[] = {"cosh", "sinh", "tanh", "pow", "frexp", "ldexp"};

static int math_unary(lua_State *L) {
    lua_Integer which = lua_tointeger(L, lua_upvalueindex(1));
    lua_pushnumber(L, unary_functions[which].function(luaL_checknumber(L, 1)));
    return 1;
}

static int math_atan(lua_State *L) {
    double y = luaL_checknumber(L, 1);
    lua_pushnumber(L, rbl_atan2(y, luaL_optnumber(L, 2, 1)));
    return 1;
}

static double logarithm(double x, double base) {
    if (base == 2) return rbl_log2(x);
    return base == 10 ? rbl_log10(x) : rbl_log(x) / rbl_log(base);
}

static int math_log(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    lua_pushnumber(L, lua_isnoneornil(L, 2) ? rbl_log(x) : logarithm(x, luaL_checknumber(L, 2)));
    return 1;
}

/// Uniform from 0 to `largest`.
static uint64_t random_up_to(rbl_random *random, uint64_t largest) {
    uint64_t mask = largest ? UINT64_MAX >> __builtin_clzll(largest) : 0, drawn;
    do drawn = rbl_random_bits(random) & mask;
    while (drawn > largest);
    return drawn;
}

static int math_random(lua_State *L) {
    rbl_random *random = &script_of(L)->random;
    if (!script_of(L)->has_own_random_seed) setup_use_rule(L, RULE_SEED);
    int count = lua_gettop(L);
    if (count > 2) return luaL_error(L, "wrong number of arguments to 'random'");
    if (count == 0) {
        lua_pushnumber(L, (double)(rbl_random_bits(random) >> (64 - DBL_MANT_DIG)) * 0x1p-53);
        return 1;
    }
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
    if (count == 1 && high == 0) low = LUA_MININTEGER, high = LUA_MAXINTEGER;
    luaL_argcheck(L, low <= high, count, "interval is empty");
    uint64_t drawn = (uint64_t)low + random_up_to(random, (uint64_t)high - (uint64_t)low);
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

static void restart_random(script *self, uint64_t seed) {
    self->random = rbl_random_stream(seed, "math.random");
}

void maths_follow_seed(script *self) {
    if (!self->has_own_random_seed) restart_random(self, rbl_world_rules(self->world)->seed);
}

static int math_randomseed(lua_State *L) {
    script *self = script_of(L);
    bool is_given = !lua_isnoneornil(L, 1);
    if (is_given) restart_random(self, (uint64_t)luaL_checkinteger(L, 1));
    self->has_own_random_seed = is_given;
    maths_follow_seed(self);
    return 0;
}

void maths_open(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"atan", math_atan}, {"log", math_log}, {"random", math_random}, {"randomseed", math_randomseed}, {0},
    };
    lua_getglobal(L, LUA_MATHLIBNAME);
    luaL_setfuncs(L, functions, 0);
    for (size_t i = 0; i < sizeof unary_functions / sizeof *unary_functions; i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcclosure(L, math_unary, 1);
        lua_setfield(L, -2, unary_functions[i].name);
    }
    for (size_t i = 0; i < sizeof removed_functions / sizeof *removed_functions; i++) {
        lua_pushnil(L);
        lua_setfield(L, -2, removed_functions[i]);
    }
    lua_pop(L, 1);
}
