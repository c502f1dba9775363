/// Which constraints a caller may ask for.
#include "core/base/check.h"
#include "core/dynamics/constraints/constraints.h"

const char *const rbl_constraint_type_names[] = {"hinge", "slider", "ball", "weld", "rope", "spring", NULL};

static const float MOST_LOAD = 1e12f;       // Newtons and newton metres, and the same for each metre or m/s.
static const float MOST_MOTOR_SPEED = 1000; // Radians or metres a second.
static const float LONGEST = 4 * RBL_WORLD_REACH; // Metres, and radians of a limit.
static const float LEAST_STIFFNESS = 1e-6f;       // N/m

rbl_constraint_def rbl_constraint_def_default(void) {
    return (rbl_constraint_def){.type = RBL_CONSTRAINT_BALL};
}

static bool is_zero(rbl_vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }

/// Refuses a field that the type has no use for.
static bool check_unused(const rbl_constraint_def *def, rbl_error *error) {
    bool has_axis = rbl_has_axis(def->type), has_length = rbl_has_length(def->type);
    bool is_spring = def->type == RBL_CONSTRAINT_SPRING;
    const struct {
        const char *name;
        bool is_given, is_used;
    } fields[] = {
        {"axis", !is_zero(def->axis), has_axis},
        {"limits", def->has_limits, has_axis},
        {"friction", def->friction != 0, has_axis},
        {"motor", def->motor_force != 0 || def->motor_speed != 0, has_axis},
        {"'to'", def->has_to, has_length},
        {"length", def->has_length, has_length},
        {"stiffness", def->stiffness != 0, is_spring},
        {"damping", def->damping != 0, is_spring},
        {"break_torque", def->break_torque != 0, !has_length && def->type != RBL_CONSTRAINT_BALL},
    };
    for (size_t i = 0; i < RBL_COUNT_OF(fields); i++)
        if (fields[i].is_given && !fields[i].is_used)
            return rbl_fail(error, RBL_BAD_INPUT, "a %s takes no %s", rbl_constraint_type_names[def->type],
                            fields[i].name);
    return true;
}

static bool check_axial(const rbl_constraint_def *def, rbl_error *error) {
    if (is_zero(def->axis))
        return rbl_fail(error, RBL_BAD_INPUT, "a %s needs an axis that is not zero, such as {0, 1, 0}",
                        rbl_constraint_type_names[def->type]);
    bool is_hinge = def->type == RBL_CONSTRAINT_HINGE;
    if (def->has_limits) {
        const char *unit = is_hinge ? " radians" : " m";
        if (!rbl_check_range("limits", def->low, -LONGEST, LONGEST, unit, error) ||
            !rbl_check_range("limits", def->high, -LONGEST, LONGEST, unit, error))
            return false;
        if (def->low > def->high)
            return rbl_fail(error, RBL_BAD_INPUT, "limits are reversed; give the lower first");
    }
    const char *load = is_hinge ? " N m" : " N";
    return rbl_check_vector("axis", def->axis, RBL_HUGE, "", error) &&
           rbl_check_range("friction", def->friction, 0, MOST_LOAD, load, error) &&
           rbl_check_range("the motor's force", def->motor_force, 0, MOST_LOAD, load, error) &&
           rbl_check_range("the motor's speed", def->motor_speed, -MOST_MOTOR_SPEED, MOST_MOTOR_SPEED,
                           is_hinge ? " radians a second" : " m/s", error);
}

static bool check_span(const rbl_constraint_def *def, rbl_error *error) {
    if (!def->has_to)
        return rbl_fail(error, RBL_BAD_INPUT, "a %s needs 'to', the point where its other end is",
                        rbl_constraint_type_names[def->type]);
    if (!rbl_check_point("to", def->to, error) ||
        (def->has_length && !rbl_check_range("length", def->length, 0, LONGEST, " m", error)))
        return false;
    if (def->type == RBL_CONSTRAINT_ROPE) return true;
    if (def->stiffness == 0) return rbl_fail(error, RBL_BAD_INPUT, "a spring needs a stiffness, in N/m");
    return rbl_check_range("stiffness", def->stiffness, LEAST_STIFFNESS, MOST_LOAD, " N/m", error) &&
           rbl_check_range("damping", def->damping, 0, MOST_LOAD, " N s/m", error);
}

bool rbl_constraint_def_check(const rbl_constraint_def *def, rbl_error *error) {
    return rbl_check_choice("type", def->type, rbl_constraint_type_names, error) &&
           check_unused(def, error) && rbl_check_point("position", def->position, error) &&
           (!rbl_has_axis(def->type) || check_axial(def, error)) &&
           (!rbl_has_length(def->type) || check_span(def, error)) &&
           rbl_check_range("break_force", def->break_force, 0, MOST_LOAD, " N", error) &&
           rbl_check_range("break_torque", def->break_torque, 0, MOST_LOAD, " N m", error);
}
