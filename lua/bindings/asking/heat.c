/// What a part answers about its heat.
#include "lua/bindings/binding.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/scene/setup.h"

static rbl_part_heat self_heat(lua_State *L) {
    rbl_part_id part = part_self(L);
    binding_limit_arguments(L, 1);
    setup_use_rule(L, RULE_AMBIENT);
    return rbl_world_part_heat(script_of(L)->world, part);
}

/// Defines the method part_FIELD, which pushes that number.
#define ANSWER(field)                          \
    static int part_##field(lua_State *L) {    \
        lua_pushnumber(L, self_heat(L).field); \
        return 1;                              \
    }

ANSWER(temperature)
ANSWER(surface_temperature)
ANSWER(charred)
ANSWER(melted)
ANSWER(fuel)
ANSWER(strength)

static int part_burning(lua_State *L) {
    lua_pushboolean(L, self_heat(L).burning > 0);
    return 1;
}

static int part_fire_power(lua_State *L) {
    lua_pushnumber(L, self_heat(L).power);
    return 1;
}

const binding heat_methods[] = {
    {"temperature", part_temperature, "Its mean temperature throughout, in degrees Celsius.",
     .gives = "number"},
    {"surface_temperature", part_surface_temperature,
     "The mean temperature of its surface, in degrees Celsius.", .gives = "number"},
    {"burning", part_burning, "Whether it is alight.", .gives = "boolean"},
    {"fire_power", part_fire_power, "Watts that its fire gives off.", .gives = "number"},
    {"fuel", part_fuel, "Kilograms left to burn.", .gives = "number"},
    {"charred", part_charred, "The share of it that has burnt, 0 to 1.", .gives = "number"},
    {"melted", part_melted, "The share of it that has melted, 0 to 1.", .gives = "number"},
    {"strength", part_strength, "The share of its strength that softening and melting leave.",
     .gives = "number"},
    {0},
};
