/// Joints: bonds that are weaker than the parts they join. A joint is a strength, and never moves.
#pragma once

#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    RBL_JOINT_RIGID, ///< As strong as the weaker of the two materials.
    RBL_JOINT_WELD,
    RBL_JOINT_BOLT,
    RBL_JOINT_RIVET,
    RBL_JOINT_GLUE,
    RBL_JOINT_SCREW,
    RBL_JOINT_HINGE,
    RBL_JOINT_NAIL,
    RBL_JOINT_MORTAR,
} rbl_joint;
extern const char *const rbl_joint_names[];

typedef struct {
    rbl_part_id a, b;
    rbl_joint kind;
} rbl_join_def;

rbl_join_def rbl_join_def_default(void);

/// Sets the kind of the bond between two parts, which their pieces keep. It is an error if they have none. It
/// counts as built while their object takes parts.
bool rbl_world_join(rbl_world *world, const rbl_join_def *def, rbl_error *error);

typedef enum {
    RBL_TOOL_HAND,
    RBL_TOOL_SCREWDRIVER,
    RBL_TOOL_WRENCH,
    RBL_TOOL_HAMMER,
    RBL_TOOL_CROWBAR,
    RBL_TOOL_CHISEL,
    RBL_TOOL_DRILL,
    RBL_TOOL_SAW,
    RBL_TOOL_GRINDER,
    RBL_TOOL_TORCH,
} rbl_tool;
extern const char *const rbl_tool_names[];

/// How long a tool takes to undo a joint, or 0 if it cannot.
float rbl_tool_seconds(rbl_tool tool, rbl_joint joint);

typedef struct {
    rbl_part_id a, b;
    rbl_tool tool;
    float duration; ///< Seconds, up to 100,000. 0, the default, asks rbl_tool_seconds.
} rbl_disassemble_def;

typedef enum { RBL_REFUSAL_NONE, RBL_REFUSAL_WRONG_TOOL, RBL_REFUSAL_NOT_JOINED } rbl_refusal;
extern const char *const rbl_refusal_names[];

typedef struct {
    rbl_refusal refusal;
    rbl_joint joint; ///< That the parts have.
    float seconds;   ///< Until they come apart.
} rbl_disassembly;

rbl_disassemble_def rbl_disassemble_def_default(void);

/// Starts to undo the joint between two parts, unless work on it is under way. A refusal is no error: it is
/// in `result`, which may be NULL, and in an event.
bool rbl_world_disassemble(rbl_world *world, const rbl_disassemble_def *def, rbl_disassembly *result,
                           rbl_error *error);

/// Each says whether the call of the same name would take these values, whatever the parts.
bool rbl_join_def_check(const rbl_join_def *def, rbl_error *error);
bool rbl_disassemble_def_check(const rbl_disassemble_def *def, rbl_error *error);

/// Fills `found` with up to `capacity` of the parts that one is bonded to, and returns how many there are.
uint32_t rbl_world_neighbours(const rbl_world *world, rbl_part_id id, rbl_part_id *found, uint32_t capacity);

#ifdef __cplusplus
}
#endif
