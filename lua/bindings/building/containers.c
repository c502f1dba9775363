/// Hollow parts, their leaks and their pools.
#include "lua/bindings/building/containers.h"

#include <string.h>

#include "lua/bindings/handles.h"
#include "lua/bindings/record.h"
#include "lua/sandbox/errors.h"

typedef struct {
    rbl_fluid fluid;
    const char *base;
} fluid_request;

#define FLUID(member) .stored_at = IN(fluid_request, fluid.member)

static const option fluid_options[] = {
    {"base", "The built-in fluid that gives the rest, and says whether it is a gas. Default \"water\".",
     OPTION_TEXT, IN(fluid_request, base)},
    {"name", "What queries call it.", OPTION_TEXT, FLUID(name)},
    {"density", "kg/m³.", OPTION_FLOAT, FLUID(density)},
    {"color", "The colour of its jets and pools.", OPTION_COLOR, FLUID(color)},
    {"flame_temperature", "Degrees Celsius of its fire, or 0 if it does not burn.", OPTION_FLOAT,
     FLUID(flame_temperature)},
    {"ignition", "Degrees Celsius at which it lights without a flame.", OPTION_FLOAT, FLUID(ignition)},
    {"burn_rate", "kg/s from each square metre of a burning pool.", OPTION_FLOAT, FLUID(burn_rate)},
    {"pool_depth", "The depth in metres to which a pool spreads out.", OPTION_FLOAT, FLUID(pool_depth)},
    {0},
};

typedef struct {
    rbl_hollow def;
    int contents; ///< A stack index.
    bool has_pressure, has_fill;
} hollow_request;

#define HOLLOW(member) .stored_at = IN(hollow_request, member)

const option hollow_options[] = {
    {"wall", "Metres thick. The inside is the shape with each face moved in by that much. Default 0.002.",
     OPTION_FLOAT, HOLLOW(def.wall), .positive = true},
    {"contents", "The name of a built-in fluid, or a table that describes your own. Default none.",
     OPTION_VALUE, HOLLOW(contents), .accepts = "string|Fields", .fields = fluid_options},
    {"fill", "The share of its capacity that it holds. Default 1.", OPTION_FLOAT, HOLLOW(def.fill),
     IN(hollow_request, has_fill)},
    {"pressure", "Pascals above the air's pressure, of a gas when full. Default 800,000.", OPTION_FLOAT,
     HOLLOW(def.pressure), IN(hollow_request, has_pressure)},
    {0},
};

static rbl_fluid find_fluid(lua_State *L, const char *name) {
    rbl_suggestion suggestion = {.typed = name};
    for (const rbl_fluid *fluid = rbl_builtin_fluids; fluid->name; fluid++) {
        if (strcmp(fluid->name, name) == 0) return *fluid;
        rbl_suggestion_offer(&suggestion, fluid->name);
    }
    rbl_error error;
    rbl_fail_unknown(&error, "fluid", &suggestion);
    for (const rbl_fluid *fluid = rbl_builtin_fluids; fluid->name && !suggestion.nearest; fluid++)
        rbl_fail(&error, RBL_BAD_INPUT, "%s%s%s%s", error.message,
                 fluid == rbl_builtin_fluids ? " (use " : ", ", fluid->name, fluid[1].name ? "" : ")");
    raise_error(L, &error);
}

static rbl_fluid read_fluid(lua_State *L, int index) {
    const char *field = "hollow.contents";
    if (lua_type(L, index) == LUA_TSTRING) return find_fluid(L, read_string(L, index, field));
    if (!lua_istable(L, index)) raise_wrong_value(L, index, field, "a fluid's name or a table");
    // The first reading finds the base, and the second lays the other fields over it.
    fluid_request request = {.base = rbl_builtin_fluids[0].name};
    options_read(L, index, fluid_options, field, &request);
    request.fluid = find_fluid(L, request.base);
    options_read(L, index, fluid_options, field, &request);
    return request.fluid;
}

rbl_hollow read_hollow(lua_State *L, int index) {
    hollow_request request = {rbl_hollow_default()};
    if (lua_istable(L, index))
        options_read(L, index, hollow_options, "hollow", &request);
    else if (!lua_isboolean(L, index))
        raise_wrong_value(L, index, "hollow", "true, false or a table such as { contents = \"water\" }");
    else if (!lua_toboolean(L, index))
        return (rbl_hollow){0};

    if (request.contents)
        request.def.contents = read_fluid(L, request.contents);
    else if (request.has_fill)
        raise_bad_input(L, "hollow: fill goes with contents");
    if (request.has_pressure && !request.def.contents.gas)
        raise_bad_input(L, "hollow: pressure goes with contents that are a gas");
    return request.def;
}

static int call_leaks(lua_State *L) {
    binding_limit_arguments(L, 0);
    const rbl_world *world = script_of(L)->world;
    lua_newtable(L);
    for (uint32_t i = 0; i < rbl_world_leak_count(world); i++) {
        rbl_leak leak = rbl_world_leak(world, i);
        lua_newtable(L);
        set_part_field(L, "part", leak.part);
        set_vector_field(L, "position", leak.position);
        set_vector_field(L, "direction", leak.direction);
        set_vector_field(L, "landing", leak.landing);
        set_number_field(L, "radius", leak.radius);
        set_number_field(L, "speed", leak.speed);
        set_number_field(L, "flow", leak.flow);
        set_text_field(L, "fluid", leak.fluid->name);
        set_boolean_field(L, "alight", leak.alight);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int call_pools(lua_State *L) {
    binding_limit_arguments(L, 0);
    const rbl_world *world = script_of(L)->world;
    lua_newtable(L);
    for (uint32_t i = 0; i < rbl_world_pool_count(world); i++) {
        rbl_pool pool = rbl_world_pool(world, i);
        lua_newtable(L);
        set_vector_field(L, "position", pool.position);
        set_number_field(L, "radius", pool.radius);
        set_number_field(L, "liters", pool.liters);
        set_text_field(L, "fluid", pool.fluid->name);
        set_boolean_field(L, "alight", pool.alight);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static bool self_container(lua_State *L, rbl_container_info *info) {
    rbl_part_id part = part_self(L);
    binding_limit_arguments(L, 1);
    return rbl_world_container(script_of(L)->world, part, info);
}

static int part_liters(lua_State *L) {
    rbl_container_info info;
    lua_pushnumber(L, self_container(L, &info) ? info.liters : 0);
    return 1;
}

static int part_contents(lua_State *L) {
    rbl_container_info info;
    if (!self_container(L, &info)) return lua_pushnil(L), 1;
    lua_newtable(L);
    set_text_field(L, "fluid", info.contents->name);
    set_number_field(L, "liters", info.liters);
    set_number_field(L, "capacity", info.capacity);
    set_number_field(L, "flow", info.flow);
    set_number_field(L, info.contents->gas ? "pressure" : "level",
                     info.contents->gas ? info.pressure : info.level);
    set_count_field(L, "holes", info.holes);
    return 1;
}

static int part_fuse(lua_State *L) {
    rbl_part_id part = part_self(L);
    binding_limit_arguments(L, 1);
    double due;
    if (!rbl_world_fuse(script_of(L)->world, part, &due)) return lua_pushnil(L), 1;
    lua_pushnumber(L, due);
    return 1;
}

const binding fluid_calls[] = {
    {"leaks", call_leaks, "The holes that are running.",
     .gives =
         "{ part: Part, fluid: string, position: Vector, direction: Vector, landing: Vector, radius: number, "
         "speed: number, flow: number, alight: boolean }[]"},
    {"pools", call_pools, "The pools that leaks and spills have made.",
     .gives = "{ fluid: string, position: Vector, radius: number, liters: number, alight: boolean }[]"},
    {0},
};

const binding filling_methods[] = {
    {"liters", part_liters, "The liters that are left in it.", .gives = "number"},
    {"contents", part_contents, "What it holds, or nil if it is solid.",
     .gives =
         "{ fluid: string, liters: number, capacity: number, flow: number, holes: integer, level: number?, "
         "pressure: number? }?"},
    {"fuse", part_fuse, "The time at which it is due to explode, or nil.", .gives = "number?"},
    {0},
};
