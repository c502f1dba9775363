/// The ways in which a scene names an object, and what an object answers about its place.
#include "lua/bindings/binding.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/record.h"
#include "lua/bindings/vector.h"
#include "lua/sandbox/errors.h"

static const char WANTED[] = "an object, its name, or all its parts";

/// Takes in the part on top of the stack. `seen` is a set of the parts that those before it were cut from.
static void read_member(lua_State *L, int target, object_reference *reference, int seen) {
    rbl_part_id id = to_part(L, -1);
    if (!id.index) raise_wrong_value(L, target, "target", WANTED);
    rbl_part_info part = part_describe(L, -1);
    if (reference->id.index && reference->id.index != part.object.index)
        raise_bad_input(L, "target holds parts of more than one object");
    reference->id = part.object;
    reference->parts_given += lua_rawgeti(L, seen, part.original.index) == LUA_TNIL;
    lua_pop(L, 1);
    lua_rawseti(L, seen, part.original.index);
}

static void read_parts(lua_State *L, int target, object_reference *reference) {
    bool is_list = lua_istable(L, target);
    size_t count = is_list ? read_list(L, target, "target", WANTED) : 1;
    if (!count) raise_wrong_value(L, target, "target", WANTED);
    lua_newtable(L);
    int seen = lua_gettop(L);
    for (size_t i = 1; i <= count; i++) {
        if (is_list)
            lua_rawgeti(L, target, (lua_Integer)i);
        else
            lua_pushvalue(L, target);
        read_member(L, target, reference, seen);
    }
}

object_reference read_object_reference(lua_State *L, int target) {
    object_reference reference = {0};
    if (lua_type(L, target) == LUA_TSTRING)
        reference.name = keep_text(L, read_string(L, target, "target"));
    else if (to_grid(L, target).index)
        raise_bad_input(L, "target is a voxel grid, not an object of parts");
    else if (to_object(L, target).index && !to_part(L, target).index)
        reference.id = to_object(L, target);
    else
        read_parts(L, target, &reference);
    return reference;
}

rbl_object_id resolve_object(lua_State *L, object_reference reference) {
    const rbl_world *world = script_of(L)->world;
    rbl_error error;
    rbl_object_id object =
        reference.name ? rbl_world_find_object(world, reference.name, &error) : reference.id;
    if (!object.index) raise_error(L, &error);
    if (reference.parts_given && reference.parts_given < rbl_world_object(world, object).parts_added)
        raise_bad_input(L,
                        "target is only some of the object '%s'; build it in an object{} of its own, or give "
                        "part:object() to mean it all",
                        rbl_world_object_name(world, object));
    return object;
}

static int object_position(lua_State *L) {
    rbl_object_id object = object_self(L);
    binding_limit_arguments(L, 1);
    vector_push(L, rbl_world_object(script_of(L)->world, object).pose.position);
    return 1;
}

static int object_settlement(lua_State *L) {
    rbl_settlement settlement = rbl_world_settlement(script_of(L)->world, object_self(L));
    binding_limit_arguments(L, 1);
    lua_newtable(L);
    set_number_field(L, "depth", settlement.depth);
    set_number_field(L, "tilt", settlement.tilt);
    set_vector_field(L, "direction", settlement.direction);
    set_boolean_field(L, "resting", settlement.resting);
    seal_record(L);
    return 1;
}

const binding placement_methods[] = {
    {"position", object_position, "Where its frame is.", .gives = "Vector"},
    {"settlement", object_settlement, "How far it has sunk into soft ground.",
     .gives = "{ depth: number, tilt: number, direction: Vector, resting: boolean }"},
    {0},
};
