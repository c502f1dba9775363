/// Actions as plain records, for a host that logs them or sends them to another world. Two worlds that are
/// built alike, and given the same actions between the same steps, reach the same outcome.
#pragma once

#include "rubble/actions.h"
#include "rubble/blasts.h"
#include "rubble/blows.h"
#include "rubble/constraint.h"
#include "rubble/fields.h"
#include "rubble/heat.h"
#include "rubble/lattice.h"
#include "rubble/objects.h"
#include "rubble/voxels.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Every action: its rbl_action_type after RBL_ACTION_, its name and member of rbl_action, and what that
/// holds.
#define RBL_ACTIONS(X)                               \
    X(HIT, hit, rbl_hit_def)                         \
    X(BLAST, blast, rbl_blast_def)                   \
    X(CARVE, carve, rbl_carve_def)                   \
    X(DESTROY, destroy, rbl_part_id)                 \
    X(PUSH, push, rbl_push_def)                      \
    X(THRUST, thrust, rbl_thrust_def)                \
    X(PIN, pin, rbl_pin_def)                         \
    X(EDIT_VOXELS, edit_voxels, rbl_voxel_edit_def)  \
    X(HIT_VOXELS, hit_voxels, rbl_voxel_hit_def)     \
    X(RELEASE, release, rbl_release_def)             \
    X(MOVE, move, rbl_move_def)                      \
    X(REMOVE, remove, rbl_object_id)                 \
    X(RESTORE, restore, rbl_object_id)               \
    X(HEAT, heat, rbl_heat_def)                      \
    X(EXTINGUISH, extinguish, rbl_extinguish_def)    \
    X(SHOOT, shoot, rbl_shoot_def)                   \
    X(SWING, swing, rbl_swing_def)                   \
    X(JOIN, join, rbl_join_def)                      \
    X(DISASSEMBLE, disassemble, rbl_disassemble_def) \
    X(DRIVE, drive, rbl_drive_def)                   \
    X(CONSTRAINT, constraint, rbl_constraint_def)

#define RBL_AS_TYPE(TYPE, name, def_type) RBL_ACTION_##TYPE,
typedef enum { RBL_ACTIONS(RBL_AS_TYPE) } rbl_action_type;
extern const char *const rbl_action_names[];

#define RBL_AS_MEMBER(TYPE, name, def_type) def_type name;
typedef struct {
    rbl_action_type type;
    union {
        RBL_ACTIONS(RBL_AS_MEMBER)
    };
} rbl_action;

enum { RBL_MAX_ACTION_FIELDS = 16 };

rbl_action rbl_action_default(rbl_action_type type);

/// All that an action of the type holds. Offsets are in rbl_action.
const rbl_field *rbl_action_fields(rbl_action_type type);

/// What the action does, in a sentence. NULL for one whose call in the scene language is more than its
/// fields.
const char *rbl_action_summary(rbl_action_type type);

/// Whether rbl_world_act would take these values, whatever the parts and objects, so that an action which is
/// kept for later can be refused now.
bool rbl_action_check(const rbl_world *world, const rbl_action *action, rbl_error *error);

/// Makes the call that the action stands for, with -0 taken as 0. `result` is NULL, or what that call takes
/// for its result.
bool rbl_world_act(rbl_world *world, const rbl_action *action, void *result, rbl_error *error);

#ifdef __cplusplus
}
#endif
