/// The actions of rubble/joint.h.
#include "core/matter/parts/joints.h"

#include "core/base/check.h"
#include "core/world/world.h"

/// Seconds.
static const float LONGEST_TASK = 100000;

bool rbl_world_check_pair(const rbl_world *world, rbl_part_id a, rbl_part_id b, rbl_error *error) {
    const rbl_part *part = rbl_part_at(&world->structure, a.index);
    return a.index != b.index || !rbl_part_is_present(part) ||
           rbl_fail(error, RBL_BAD_INPUT, "a and b must be two parts, but both are %s", part->path);
}

rbl_join_def rbl_join_def_default(void) { return (rbl_join_def){.kind = RBL_JOINT_RIGID}; }

bool rbl_join_def_check(const rbl_join_def *def, rbl_error *error) {
    return rbl_check_choice("kind", def->kind, rbl_joint_names, error);
}

static bool join(rbl_world *world, const rbl_join_def *given, void *result, rbl_error *error) {
    (void)result;
    if (!rbl_world_check_pair(world, given->a, given->b, error)) return false;
    const rbl_part *a = rbl_part_at(&world->structure, given->a.index),
                   *b = rbl_part_at(&world->structure, given->b.index);
    if (!rbl_part_is_present(a) || !rbl_part_is_present(b) ||
        rbl_joint_set(&world->structure, given->a.index, given->b.index, given->kind))
        return true;
    return rbl_fail(error, RBL_BAD_INPUT, "%s and %s have no bond; %s", a->path, b->path,
                    a->traits.object == b->traits.object ? "they do not touch, or have come apart"
                                                         : "parts of different objects never do");
}

const rbl_join_row rbl_join_action = {
    .facts.phase = RBL_PHASE_BUILD,
    .facts.fields = {RBL_NEEDS(join, a, PART, "A part, or its name or path."),
                     RBL_NEEDS(join, b, PART, "A part that is bonded to it."),
                     RBL_TAKES(join, kind, CHOICE, "The kind of joint.", .choices = rbl_joint_names)},
    .defaults = rbl_join_def_default,
    .check = rbl_join_def_check,
    .perform = join,
};

rbl_disassemble_def rbl_disassemble_def_default(void) { return (rbl_disassemble_def){.tool = RBL_TOOL_HAND}; }

bool rbl_disassemble_def_check(const rbl_disassemble_def *def, rbl_error *error) {
    return rbl_check_choice("tool", def->tool, rbl_tool_names, error) &&
           rbl_check_range("duration", def->duration, 0, LONGEST_TASK, " s", error);
}

static bool disassemble(rbl_world *world, const rbl_disassemble_def *given, void *result, rbl_error *error) {
    if (!rbl_world_check_pair(world, given->a, given->b, error)) return false;
    rbl_disassembly started = rbl_tools_start(&world->tools, given);
    if (result) *(rbl_disassembly *)result = started;
    return true;
}

const rbl_disassemble_row rbl_disassemble_action = {
    .facts.phase = RBL_PHASE_SUPPORT,
    .facts.fields = {RBL_NEEDS(disassemble, a, PART, "A part, or its name or path."),
                     RBL_NEEDS(disassemble, b, PART, "A part that is bonded to it."),
                     RBL_TAKES(disassemble, tool, CHOICE, "The tool, which must suit the joint.",
                               .choices = rbl_tool_names),
                     RBL_TAKES(disassemble, duration, NUMBER,
                               "Seconds that the work takes. Default the tool's own time.",
                               .is_positive = true)},
    .defaults = rbl_disassemble_def_default,
    .check = rbl_disassemble_def_check,
    .perform = disassemble,
};
