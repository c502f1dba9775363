#include "lua/bindings/acting/blows.h"

#include "lua/bindings/acting/actions.h"
#include "lua/bindings/acting/replay.h"
#include "lua/bindings/record.h"

/// Pushes a table of what a flight and each of its hits have in common.
static void push_outcome(lua_State *L, rbl_bullet_fate fate, rbl_part_id part, rbl_vec3 position,
                         float energy) {
    lua_newtable(L);
    set_text_field(L, "fate", rbl_bullet_fate_names[fate]);
    set_part_field(L, "part", part);
    set_vector_field(L, "position", position);
    set_number_field(L, "energy", energy);
}

static int run_shoot(lua_State *L, const rbl_action *action) {
    rbl_flight flight = {.fate = RBL_BULLET_ESCAPED}; // As it stays if a replay has no such shot.
    action_perform(L, *action, &flight);
    rbl_part_id last =
        flight.fate == RBL_BULLET_LODGED ? flight.hits[flight.hit_count - 1].part : (rbl_part_id){0};
    push_outcome(L, flight.fate, last, flight.position, flight.energy);
    set_vector_field(L, "direction", flight.direction);
    lua_createtable(L, (int)flight.hit_count, 0);
    for (uint32_t i = 0; i < flight.hit_count; i++) {
        const rbl_bullet_hit *hit = &flight.hits[i];
        push_outcome(L, hit->fate, hit->part, hit->position, hit->energy);
        set_number_field(L, "depth", hit->depth);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "hits");
    return 1;
}

static int call_shoot(lua_State *L) {
    action_request request = action_read(L, rbl_action_default(RBL_ACTION_SHOOT));
    return action_submit(L, &request, run_shoot);
}

static int part_holes(lua_State *L) {
    const rbl_world *world = script_of(L)->world;
    rbl_part_id part = part_self(L);
    binding_limit_arguments(L, 1);
    rbl_scars scars = rbl_world_scars(world, part);
    rbl_pose pose = rbl_world_part(world, part).pose;
    lua_newtable(L);
    for (uint32_t i = 0, count = 0; i < scars.hole_count; i++) {
        const rbl_hole *hole = &scars.holes[i];
        if (!rbl_world_part_holds(world, part, hole->entry)) continue;
        lua_newtable(L);
        set_vector_field(L, "position", rbl_pose_apply(pose, hole->entry));
        set_vector_field(L, "exit", rbl_pose_apply(pose, hole->exit));
        set_number_field(L, "radius", hole->radius);
        set_boolean_field(L, "through", hole->through);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int part_stage(lua_State *L) {
    rbl_scars scars = rbl_world_scars(script_of(L)->world, part_self(L));
    binding_limit_arguments(L, 1);
    if (rbl_is_layered(&scars.layers))
        lua_pushstring(L, rbl_wall_stage_names[scars.stage]);
    else
        lua_pushnil(L);
    return 1;
}

const binding blow_calls[] = {
    {"shoot", call_shoot, "Fires a bullet. Without a time, returns what became of it.",
     action_options[RBL_ACTION_SHOOT],
     .gives = "{ fate: string, part: Part?, position: Vector, direction: Vector, energy: number, "
              "hits: { fate: string, part: Part, position: Vector, depth: number, energy: number }[] }?"},
    {0},
};

const binding scar_methods[] = {
    {"holes", part_holes, "Its bullet holes, oldest first, in world space.",
     .gives = "{ position: Vector, exit: Vector, radius: number, through: boolean }[]"},
    {"stage", part_stage, "How far it is worn, if it has a coat or rebar.", .gives = "string?"},
    {0},
};
