/// The calls of rubble/constraint.h.
#include "core/world/world.h"

static bool add_constraint(rbl_world *world, const rbl_constraint_def *given, void *result,
                           rbl_error *error) {
    if (!rbl_world_check_pair(world, given->a, given->b, error) ||
        !rbl_world_check_room(world, "constraints", world->ties.ties.count + 1.0, error))
        return false;
    rbl_constraint_id id = rbl_ties_add(&world->ties, given);
    if (result) *(rbl_constraint_id *)result = id;
    return true;
}

const rbl_constraint_row rbl_constraint_action = {
    .facts.phase = RBL_PHASE_BUILD,
    .facts.fields =
        {RBL_NEEDS_AS("kind", constraint.type, CHOICE, NULL, .choices = rbl_constraint_type_names),
         RBL_NEEDS(constraint, a, PART, "A part, or its name or path."),
         RBL_TAKES(constraint, b, PART, "The part that it is tied to. Default the world."),
         RBL_NEEDS(constraint, position, VECTOR, "The anchor. For a rope or a spring, its end on `a`."),
         RBL_TAKES(constraint, axis, VECTOR, "That a hinge turns about, or a slider moves along."),
         RBL_TAKES(constraint, low, NUMBER, NULL, RBL_GIVEN_IF(constraint.has_limits)),
         RBL_TAKES(constraint, high, NUMBER, NULL, RBL_GIVEN_IF(constraint.has_limits)),
         RBL_TAKES(constraint, friction, NUMBER,
                   "Newton metres that it takes to turn a hinge, or newtons to move a slider."),
         RBL_TAKES(constraint, motor_speed, NUMBER, NULL), RBL_TAKES(constraint, motor_force, NUMBER, NULL),
         RBL_TAKES(constraint, to, VECTOR, "The end on `b` of a rope or a spring.",
                   RBL_GIVEN_IF(constraint.has_to)),
         RBL_TAKES(constraint, length, NUMBER,
                   "Metres of rope or spring. Default the distance between its ends.",
                   RBL_GIVEN_IF(constraint.has_length)),
         RBL_TAKES(constraint, stiffness, NUMBER, "Of a spring, in N/m.", .is_positive = true),
         RBL_TAKES(constraint, damping, NUMBER, "Of a spring, in N s/m."),
         RBL_TAKES(constraint, break_force, NUMBER, "Newtons past which it breaks. Default no limit.",
                   .is_positive = true),
         RBL_TAKES(constraint, break_torque, NUMBER,
                   "Newton metres past which a hinge, a slider or a weld breaks. Default no limit.",
                   .is_positive = true)},
    .defaults = rbl_constraint_def_default,
    .check = rbl_constraint_def_check,
    .perform = add_constraint,
};

rbl_constraint_info rbl_world_constraint_at(const rbl_world *world, uint32_t index) {
    return index < world->ties.ties.count ? rbl_ties_describe(&world->ties, index)
                                          : (rbl_constraint_info){.broken = true};
}

rbl_constraint_info rbl_world_constraint(const rbl_world *world, rbl_constraint_id id) {
    rbl_constraint_info info = rbl_world_constraint_at(world, rbl_ties_find(&world->ties, id));
    info.id = id;
    return info;
}

uint32_t rbl_world_constraint_count(const rbl_world *world) { return world->ties.ties.count; }
