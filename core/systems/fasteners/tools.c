#include "core/systems/fasteners/tools.h"

#include "core/geometry/precise.h"
#include "core/matter/parts/joints.h"

enum { TASK_NS = 60, REPORTS = 10 };

float rbl_tool_seconds(rbl_tool tool, rbl_joint joint) {
    // A game's figures.
    static const float seconds[][RBL_JOINT_MORTAR + 1] = {
        [RBL_TOOL_SCREWDRIVER] = {[RBL_JOINT_SCREW] = 2, [RBL_JOINT_HINGE] = 3},
        [RBL_TOOL_WRENCH] = {[RBL_JOINT_BOLT] = 3},
        [RBL_TOOL_HAMMER] = {[RBL_JOINT_NAIL] = 1.5f, [RBL_JOINT_HINGE] = 2, [RBL_JOINT_MORTAR] = 4},
        [RBL_TOOL_CROWBAR] = {[RBL_JOINT_NAIL] = 1, [RBL_JOINT_GLUE] = 3, [RBL_JOINT_HINGE] = 2},
        [RBL_TOOL_CHISEL] = {[RBL_JOINT_GLUE] = 2, [RBL_JOINT_MORTAR] = 3, [RBL_JOINT_RIVET] = 4},
        [RBL_TOOL_DRILL] = {[RBL_JOINT_SCREW] = 0.5f, [RBL_JOINT_RIVET] = 2},
        [RBL_TOOL_SAW] = {[RBL_JOINT_GLUE] = 4},
        [RBL_TOOL_GRINDER] = {[RBL_JOINT_WELD] = 5, [RBL_JOINT_BOLT] = 4, [RBL_JOINT_RIVET] = 3},
        [RBL_TOOL_TORCH] = {[RBL_JOINT_WELD] = 4, [RBL_JOINT_BOLT] = 5, [RBL_JOINT_RIVET] = 4},
    };
    return (unsigned)tool <= RBL_TOOL_TORCH && (unsigned)joint <= RBL_JOINT_MORTAR ? seconds[tool][joint] : 0;
}

static void report(const rbl_structure *structure, const rbl_tool_task *work, rbl_refusal refusal) {
    rbl_event event = rbl_joint_event(
        structure, refusal ? RBL_EVENT_DISASSEMBLE_REFUSED : RBL_EVENT_DISASSEMBLE_PROGRESS, work->parts);
    event.tool = work->tool;
    event.reason = refusal;
    event.progress = work->done ? (float)work->done / (float)work->steps : 0;
    rbl_emit(structure->context, event);
}

/// How long the whole of a task takes with the joint as it is now. Reports it if it cannot be done.
static rbl_disassembly appraise(const rbl_structure *structure, const rbl_tool_task *work) {
    const rbl_bond *bond = rbl_joint_find(structure, work->parts);
    rbl_disassembly result = {.refusal = RBL_REFUSAL_NOT_JOINED};
    if (bond) {
        result.joint = rbl_bond_joint(structure, bond);
        result.seconds = rbl_tool_seconds(work->tool, result.joint);
        result.refusal = result.seconds > 0 ? RBL_REFUSAL_NONE : RBL_REFUSAL_WRONG_TOOL;
    }
    if (result.refusal) report(structure, work, result.refusal);
    return result;
}

static const rbl_tool_task *task_on(const rbl_tools *tools, const uint32_t parts[2]) {
    for (uint32_t i = 0; i < tools->tasks.count; i++) {
        const uint32_t *own = tools->tasks.items[i].parts;
        if ((own[0] == parts[0] && own[1] == parts[1]) || (own[0] == parts[1] && own[1] == parts[0]))
            return &tools->tasks.items[i];
    }
    return NULL;
}

rbl_disassembly rbl_tools_start(rbl_tools *tools, const rbl_disassemble_def *def) {
    rbl_context *context = tools->structure->context;
    rbl_assert(def->a.index && def->b.index && def->duration >= 0);
    rbl_tool_task work = {{def->a.index, def->b.index}, .tool = def->tool};
    rbl_disassembly result = appraise(tools->structure, &work);
    if (result.refusal) return result;
    const rbl_tool_task *running = task_on(tools, work.parts);
    if (running) {
        work = *running;
    } else {
        double seconds = def->duration > 0 ? def->duration : result.seconds;
        work.steps = (uint32_t)rbl_dmax(1, floor(seconds * context->rules.rate + 0.5));
        rbl_push(&context->heap, &tools->tasks, work);
        report(tools->structure, &work, RBL_REFUSAL_NONE);
    }
    result.seconds = (float)(work.steps - work.done) / context->rules.rate;
    return result;
}

/// False once it is over.
static bool work_on(rbl_structure *structure, rbl_tool_task *work) {
    rbl_assert(work->done < work->steps);
    rbl_meter_charge(&structure->context->meter, TASK_NS);
    if (appraise(structure, work).refusal) return false;
    uint64_t reported = (uint64_t)work->done++ * REPORTS / work->steps;
    if ((uint64_t)work->done * REPORTS / work->steps > reported) report(structure, work, RBL_REFUSAL_NONE);
    if (work->done < work->steps) return true;
    rbl_joint_undo(structure, work->parts);
    return false;
}

static void step(void *self) {
    rbl_tools *tools = self;
    rbl_keep_if(&tools->tasks, i, work_on(tools->structure, &tools->tasks.items[i]));
}

/// Stops the work on an object, with no event.
static void forget_object(void *self, uint32_t object) {
    rbl_tools *tools = self;
    rbl_keep_if(&tools->tasks, i,
                rbl_part_at(tools->structure, tools->tasks.items[i].parts[0])->traits.object != object);
}

static void transfer(void *self, rbl_archive *archive) {
    rbl_tools *tools = self;
    rbl_transfer_each (archive, &tools->tasks, i) {
        rbl_tool_task *work = &tools->tasks.items[i];
        for (int end = 0; end < 2; end++) rbl_transfer_part(archive, tools->structure, work->parts[end]);
        rbl_transfer_choice(archive, work->tool, rbl_tool_names);
        rbl_transfer(archive, work->steps, work->done);
    }
}

static void validate(const void *self, rbl_audit *audit) {
    const rbl_tools *tools = self;
    for (uint32_t i = 0; i < tools->tasks.count; i++) {
        const rbl_tool_task *work = &tools->tasks.items[i];
        const rbl_part *a = rbl_part_at(tools->structure, work->parts[0]),
                       *b = rbl_part_at(tools->structure, work->parts[1]);
        rbl_require(audit, a != b && a->traits.object && a->traits.object == b->traits.object);
        rbl_require(audit, work->done < work->steps);
    }
}

const rbl_module rbl_tools_module = {
    .name = "tools",
    .step = step,
    .phase = RBL_PHASE_SUPPORT,
    .forget_object = forget_object,
    .transfer = transfer,
    .validate = validate,
};
