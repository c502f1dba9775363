#include "rubble/replay.h"

#include <string.h>

#include "core/base/array.h"
#include "core/base/check.h"
#include "rubble/build.h"

const char *const rbl_action_names[] = {"hit",    "blast",  "carve",       "destroy",     "push",
                                        "thrust", "pin",    "edit_voxels", "hit_voxels",  "release",
                                        "move",   "remove", "restore",     "heat",        "extinguish",
                                        "shoot",  "swing",  "join",        "disassemble", NULL};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): they take the names of members
#define AS(name, member, type) {name, RBL_FIELD_##type, .offset = offsetof(rbl_action, member)}
#define FIELD(def, member, type) AS(#member, def.member, type)
#define NEEDED_AS(name, member, type) {name, RBL_FIELD_##type, offsetof(rbl_action, member), .is_required = true}
#define NEEDED(def, member, type) NEEDED_AS(#member, def.member, type)
#define GIVEN(def, member, type, flag) GIVEN_AS(#member, def, member, type, flag)
#define GIVEN_AS(name, def, member, type, flag) \
    {name, RBL_FIELD_##type, offsetof(rbl_action, def.member), .flag_offset = offsetof(rbl_action, def.flag)}
#define CHOICE(def, member, names) {#member, RBL_FIELD_CHOICE, offsetof(rbl_action, def.member), .choices = (names)}
// NOLINTEND(bugprone-macro-parentheses)

enum { MOST_FIELDS = 9 };

static const rbl_field FIELDS[][MOST_FIELDS + 1] = {
    [RBL_ACTION_HIT] = {NEEDED(hit, target, PART), FIELD(hit, damage, NUMBER), GIVEN(hit, from, VECTOR, has_from)},
    [RBL_ACTION_BLAST] = {NEEDED(blast, position, VECTOR), FIELD(blast, radius, NUMBER), FIELD(blast, damage, NUMBER),
                          FIELD(blast, tnt, NUMBER), FIELD(blast, fireball, NUMBER), FIELD(blast, shielding, SWITCH),
                          FIELD(blast, carve, BOOL), FIELD(blast, visual, BOOL)},
    [RBL_ACTION_CARVE] = {NEEDED_AS("position", carve.pose.position, VECTOR), AS("quaternion", carve.pose.rotation, ROTATION),
                          FIELD(carve, size, VECTOR), FIELD(carve, radius, NUMBER), FIELD(carve, min_size, NUMBER)},
    [RBL_ACTION_DESTROY] = {NEEDED_AS("target", destroy, PART)},
    [RBL_ACTION_PUSH] = {NEEDED(push, target, PART), NEEDED(push, impulse, VECTOR), GIVEN(push, point, VECTOR, has_point)},
    [RBL_ACTION_THRUST] = {NEEDED(thrust, lattice, COUNT), NEEDED(thrust, point, COUNT), NEEDED(thrust, force, VECTOR),
                           FIELD(thrust, duration, DOUBLE)},
    [RBL_ACTION_PIN] = {NEEDED(pin, lattice, COUNT), NEEDED(pin, point, COUNT), FIELD(pin, pinned, BOOL)},
    [RBL_ACTION_EDIT_VOXELS] = {NEEDED(edit_voxels, grid, COUNT), FIELD(edit_voxels, fills, BOOL),
                                AS("min", edit_voxels.box.min, INDICES), AS("max", edit_voxels.box.max, INDICES),
                                GIVEN(edit_voxels, center, VECTOR, is_ball), GIVEN(edit_voxels, radius, DOUBLE, is_ball),
                                AS("material", edit_voxels.paint.material, MATERIAL),
                                AS("color", edit_voxels.paint.color, COUNT)},
    [RBL_ACTION_HIT_VOXELS] = {NEEDED(hit_voxels, grid, COUNT), NEEDED(hit_voxels, point, VECTOR),
                               FIELD(hit_voxels, damage, NUMBER)},
    [RBL_ACTION_RELEASE] = {NEEDED(release, target, OBJECT), FIELD(release, velocity, VECTOR),
                            FIELD(release, spin, VECTOR)},
    [RBL_ACTION_MOVE] = {NEEDED(move, target, OBJECT), GIVEN_AS("position", move, pose.position, VECTOR, has_position),
                         GIVEN_AS("quaternion", move, pose.rotation, ROTATION, has_rotation)},
    [RBL_ACTION_REMOVE] = {NEEDED_AS("target", remove, OBJECT)},
    [RBL_ACTION_RESTORE] = {NEEDED_AS("target", restore, OBJECT)},
    [RBL_ACTION_HEAT] = {NEEDED(heat, position, VECTOR), FIELD(heat, radius, NUMBER), FIELD(heat, temperature, NUMBER),
                         FIELD(heat, duration, NUMBER), FIELD(heat, flame, BOOL), FIELD(heat, visual, BOOL)},
    [RBL_ACTION_EXTINGUISH] = {NEEDED(extinguish, position, VECTOR), FIELD(extinguish, radius, NUMBER)},
    [RBL_ACTION_SHOOT] = {NEEDED(shoot, from, VECTOR), NEEDED(shoot, direction, VECTOR), NEEDED(shoot, energy, NUMBER),
                          FIELD(shoot, caliber, NUMBER), FIELD(shoot, mass, NUMBER)},
    [RBL_ACTION_SWING] = {NEEDED(swing, target, PART), CHOICE(swing, blow, rbl_blow_names), NEEDED(swing, energy, NUMBER),
                          FIELD(swing, radius, NUMBER), FIELD(swing, mass, NUMBER), GIVEN(swing, point, VECTOR, has_point),
                          FIELD(swing, direction, VECTOR)},
    [RBL_ACTION_JOIN] = {NEEDED(join, a, PART), NEEDED(join, b, PART), CHOICE(join, kind, rbl_joint_names)},
    [RBL_ACTION_DISASSEMBLE] = {NEEDED(disassemble, a, PART), NEEDED(disassemble, b, PART),
                                CHOICE(disassemble, tool, rbl_tool_names), FIELD(disassemble, duration, NUMBER)},
};
// clang-format on

const rbl_field *rbl_action_fields(rbl_action_type type) {
    static const rbl_field none = {0};
    return (size_t)type < RBL_COUNT_OF(FIELDS) ? FIELDS[type] : &none;
}

rbl_action rbl_action_default(rbl_action_type type) {
    switch (type) {
    case RBL_ACTION_HIT: return (rbl_action){type, .hit = rbl_hit_def_default()};
    case RBL_ACTION_BLAST: return (rbl_action){type, .blast = rbl_blast_def_default()};
    case RBL_ACTION_CARVE: return (rbl_action){type, .carve = rbl_carve_def_default()};
    case RBL_ACTION_THRUST: return (rbl_action){type, .thrust = rbl_thrust_def_default()};
    case RBL_ACTION_EDIT_VOXELS: return (rbl_action){type, .edit_voxels = rbl_voxel_edit_def_default()};
    case RBL_ACTION_HIT_VOXELS: return (rbl_action){type, .hit_voxels = rbl_voxel_hit_def_default()};
    case RBL_ACTION_RELEASE: return (rbl_action){type, .release = rbl_release_def_default()};
    case RBL_ACTION_MOVE: return (rbl_action){type, .move = rbl_move_def_default()};
    case RBL_ACTION_HEAT: return (rbl_action){type, .heat = rbl_heat_def_default()};
    case RBL_ACTION_EXTINGUISH: return (rbl_action){type, .extinguish = rbl_extinguish_def_default()};
    case RBL_ACTION_SHOOT: return (rbl_action){type, .shoot = rbl_shoot_def_default()};
    case RBL_ACTION_SWING: return (rbl_action){type, .swing = rbl_swing_def_default()};
    case RBL_ACTION_JOIN: return (rbl_action){type, .join = rbl_join_def_default()};
    case RBL_ACTION_DISASSEMBLE: return (rbl_action){type, .disassemble = rbl_disassemble_def_default()};
    default: break;
    }
    rbl_action action;
    memset(&action, 0, sizeof action);
    action.type = type;
    return action;
}

/// Text loses the sign of a zero, and a hash does not.
static rbl_action without_negative_zeros(rbl_action action) {
    for (const rbl_field *field = rbl_action_fields(action.type); field->name; field++) {
        float *numbers = (void *)((char *)&action + field->offset);
        int count = field->type == RBL_FIELD_ROTATION ? 4
                    : field->type == RBL_FIELD_VECTOR ? 3
                                                      : field->type == RBL_FIELD_NUMBER;
        for (int i = 0; i < count; i++) numbers[i] += 0.0f;
    }
    return action;
}

bool rbl_world_act(rbl_world *world, const rbl_action *given, void *result, rbl_error *error) {
    const rbl_action plain = without_negative_zeros(*given), *action = &plain;
    switch (action->type) {
    case RBL_ACTION_HIT: return rbl_world_hit(world, &action->hit, error);
    case RBL_ACTION_BLAST: return rbl_world_blast(world, &action->blast, error);
    case RBL_ACTION_CARVE: return rbl_world_carve(world, &action->carve, error);
    case RBL_ACTION_DESTROY: return rbl_world_break(world, action->destroy, error);
    case RBL_ACTION_PUSH: return rbl_world_push(world, &action->push, error);
    case RBL_ACTION_THRUST: return rbl_world_thrust(world, &action->thrust, error);
    case RBL_ACTION_PIN: return rbl_world_pin(world, &action->pin, error);
    case RBL_ACTION_EDIT_VOXELS: return rbl_world_edit_voxels(world, &action->edit_voxels, result, error);
    case RBL_ACTION_HIT_VOXELS: return rbl_world_hit_voxels(world, &action->hit_voxels, error);
    case RBL_ACTION_RELEASE: return rbl_world_release(world, &action->release, error);
    case RBL_ACTION_MOVE: return rbl_world_move(world, &action->move, error);
    case RBL_ACTION_REMOVE: return rbl_world_remove(world, action->remove, error);
    case RBL_ACTION_RESTORE: return rbl_world_restore(world, action->restore, error);
    case RBL_ACTION_HEAT: return rbl_world_heat(world, &action->heat, error);
    case RBL_ACTION_EXTINGUISH: return rbl_world_extinguish(world, &action->extinguish, error);
    case RBL_ACTION_SHOOT: return rbl_world_shoot(world, &action->shoot, result, error);
    case RBL_ACTION_SWING: return rbl_world_swing(world, &action->swing, error);
    case RBL_ACTION_JOIN: return rbl_world_join(world, &action->join, error);
    case RBL_ACTION_DISASSEMBLE: return rbl_world_disassemble(world, &action->disassemble, result, error);
    }
    return rbl_check_choice("type", action->type, rbl_action_names, error);
}
