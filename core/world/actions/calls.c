/// Each action's own public call, which only names it to rbl_world_act.
#include "rubble/rubble.h"

bool rbl_world_hit(rbl_world *world, const rbl_hit_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_HIT, .hit = *def}, NULL, error);
}

bool rbl_world_carve(rbl_world *world, const rbl_carve_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_CARVE, .carve = *def}, NULL, error);
}

bool rbl_world_break(rbl_world *world, rbl_part_id target, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_DESTROY, .destroy = target}, NULL, error);
}

bool rbl_world_push(rbl_world *world, const rbl_push_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_PUSH, .push = *def}, NULL, error);
}

bool rbl_world_blast(rbl_world *world, const rbl_blast_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_BLAST, .blast = *def}, NULL, error);
}

bool rbl_world_shoot(rbl_world *world, const rbl_shoot_def *def, rbl_flight *flight, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_SHOOT, .shoot = *def}, flight, error);
}

bool rbl_world_swing(rbl_world *world, const rbl_swing_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_SWING, .swing = *def}, NULL, error);
}

bool rbl_world_heat(rbl_world *world, const rbl_heat_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_HEAT, .heat = *def}, NULL, error);
}

bool rbl_world_extinguish(rbl_world *world, const rbl_extinguish_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_EXTINGUISH, .extinguish = *def}, NULL, error);
}

bool rbl_world_add_constraint(rbl_world *world, const rbl_constraint_def *def, rbl_constraint_id *id,
                              rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_CONSTRAINT, .constraint = *def}, id, error);
}

bool rbl_world_join(rbl_world *world, const rbl_join_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_JOIN, .join = *def}, NULL, error);
}

bool rbl_world_disassemble(rbl_world *world, const rbl_disassemble_def *def, rbl_disassembly *result,
                           rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_DISASSEMBLE, .disassemble = *def}, result, error);
}

bool rbl_world_release(rbl_world *world, const rbl_release_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_RELEASE, .release = *def}, NULL, error);
}

bool rbl_world_move(rbl_world *world, const rbl_move_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_MOVE, .move = *def}, NULL, error);
}

bool rbl_world_drive(rbl_world *world, const rbl_drive_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_DRIVE, .drive = *def}, NULL, error);
}

bool rbl_world_remove(rbl_world *world, rbl_object_id target, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_REMOVE, .remove = target}, NULL, error);
}

bool rbl_world_restore(rbl_world *world, rbl_object_id target, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_RESTORE, .restore = target}, NULL, error);
}

bool rbl_world_thrust(rbl_world *world, const rbl_thrust_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_THRUST, .thrust = *def}, NULL, error);
}

bool rbl_world_pin(rbl_world *world, const rbl_pin_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_PIN, .pin = *def}, NULL, error);
}

bool rbl_world_edit_voxels(rbl_world *world, const rbl_voxel_edit_def *def, uint64_t *changed,
                           rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_EDIT_VOXELS, .edit_voxels = *def}, changed, error);
}

bool rbl_world_hit_voxels(rbl_world *world, const rbl_voxel_hit_def *def, rbl_error *error) {
    return rbl_world_act(world, &(rbl_action){RBL_ACTION_HIT_VOXELS, .hit_voxels = *def}, NULL, error);
}
