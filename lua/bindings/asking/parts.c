/// What a part answers about itself.
#include "lua/bindings/binding.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/record.h"
#include "lua/bindings/vector.h"
#include "lua/sandbox/errors.h"

static rbl_part_info self_info(lua_State *L) {
    part_self(L);
    binding_limit_arguments(L, 1);
    return part_describe(L, 1);
}

static rbl_part_info self_with_shape(lua_State *L) {
    rbl_part_info part = self_info(L);
    if (part.discarded)
        raise_bad_input(L, "%s was discarded by a restore or a remove, and has no shape any more", part.path);
    return part;
}

/// Defines the method part_NAME, which pushes an expression in `part`.
#define ANSWER(name, push, expression)     \
    static int part_##name(lua_State *L) { \
        rbl_part_info part = self_info(L); \
        push(L, expression);               \
        return 1;                          \
    }

ANSWER(state, lua_pushstring, rbl_part_state_names[part.state])
ANSWER(name, lua_pushstring, part.name)
ANSWER(path, lua_pushstring, part.path)
ANSWER(kind, lua_pushstring, rbl_kind_names[part.kind])
ANSWER(material, lua_pushstring, rbl_world_material(script_of(L)->world, part.material)->name)
ANSWER(object, object_push, part.object)
ANSWER(health, lua_pushnumber, part.health)
ANSWER(durability, lua_pushnumber, part.durability)
ANSWER(utilisation, lua_pushnumber, part.utilisation)
ANSWER(mass, lua_pushnumber, part.mass)
ANSWER(volume, lua_pushnumber, part.volume)
ANSWER(grounded, lua_pushboolean, part.grounded)
ANSWER(structural, lua_pushboolean, part.structural)
ANSWER(unbreakable, lua_pushboolean, part.unbreakable)
ANSWER(asleep, lua_pushboolean, part.asleep)
ANSWER(position, vector_push, part.position)
ANSWER(rotation, vector_push, rbl_quat_to_degrees(part.pose.rotation))
ANSWER(velocity, vector_push, part.velocity)
ANSWER(spin, vector_push, rbl_scale(part.spin, 360 / RBL_TAU_F))

static int part_tags(lua_State *L) {
    rbl_part_info part = self_info(L);
    lua_createtable(L, (int)part.tag_count, 0);
    for (uint32_t i = 0; i < part.tag_count; i++) {
        lua_pushstring(L, part.tags[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int part_vertices(lua_State *L) {
    rbl_part_info part = self_with_shape(L);
    lua_createtable(L, part.shape->vertex_count, 0);
    for (int i = 0; i < part.shape->vertex_count; i++) {
        vector_push(L, rbl_pose_apply(part.pose, part.shape->vertices[i]));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int part_faces(lua_State *L) {
    const rbl_polytope *shape = self_with_shape(L).shape;
    lua_createtable(L, shape->face_count, 0);
    for (int i = 0; i < shape->face_count; i++) {
        const rbl_face *face = &shape->faces[i];
        lua_createtable(L, face->count, 0);
        for (int corner = 0; corner < face->count; corner++) {
            lua_pushinteger(L, shape->corners[face->first + corner] + 1);
            lua_rawseti(L, -2, corner + 1);
        }
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int part_bounds(lua_State *L) {
    rbl_part_info part = self_with_shape(L);
    rbl_bounds bounds = rbl_polytope_bounds(part.shape, part.pose);
    lua_createtable(L, 0, 2);
    set_vector_field(L, "min", bounds.min);
    set_vector_field(L, "max", bounds.max);
    return 1;
}

const binding part_methods[] = {
    {"state", part_state, .summary = "\"attached\" or \"loose\", or else what became of it.",
     .gives = "State"},
    {"name", part_name, .summary = "Its name, which other parts may share.", .gives = "string"},
    {"path", part_path, .summary = "\"object/name/index\", which names it in events and reports.",
     .gives = "string"},
    {"tags", part_tags, .summary = "The list of its tags.", .gives = "string[]"},
    {"kind", part_kind, .summary = "What it is for.", .gives = "Kind"},
    {"material", part_material, .summary = "Its material's name.", .gives = "string"},
    {"object", part_object, .summary = "The object that it was built into.", .gives = "Object"},
    {"health", part_health, .summary = "Hit points left.", .gives = "number"},
    {"durability", part_durability, .summary = "Hit points when whole.", .gives = "number"},
    {"utilisation", part_utilisation,
     .summary = "The worst stress in its bonds, as a share of its own strength.", .gives = "number"},
    {"mass", part_mass, .summary = "Its mass, in kilograms.", .gives = "number"},
    {"volume", part_volume, .summary = "Its volume, in cubic metres.", .gives = "number"},
    {"grounded", part_grounded, .summary = "Whether it is fixed where it is.", .gives = "boolean"},
    {"structural", part_structural, .summary = "Whether it holds up what is bonded to it.",
     .gives = "boolean"},
    {"unbreakable", part_unbreakable, .summary = "Whether it takes no damage.", .gives = "boolean"},
    {"asleep", part_asleep, .summary = "Whether it is at rest, as an attached part is unless it is driven.",
     .gives = "boolean"},
    {"position", part_position, .summary = "Its centre of mass.", .gives = "Vector"},
    {"rotation", part_rotation,
     .summary = "How it is turned in the world, in degrees as a `rotation` field takes them.",
     .gives = "Vector"},
    {"velocity", part_velocity, .summary = "The velocity of its centre of mass, in m/s.", .gives = "Vector"},
    {"spin", part_spin, .summary = "Degrees a second about each of the world's axes.", .gives = "Vector"},
    {"vertices", part_vertices, .summary = "Its corners, in world space.", .gives = "Vector[]"},
    {"faces", part_faces,
     .summary = "For each face, the indices of its vertices, anticlockwise from outside.",
     .gives = "integer[][]"},
    {"bounds", part_bounds, .summary = "The box around it.", .gives = "{ min: Vector, max: Vector }"},
    {0},
};
