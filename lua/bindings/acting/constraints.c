/// constraint, and the methods of what it returns.
#include "lua/bindings/acting/actions.h"
#include "lua/bindings/acting/replay.h"
#include "lua/bindings/record.h"

static const float RADIANS_PER_DEGREE = RBL_TAU_F / 360;

static const option motor_options[] = {
    {"speed", "Degrees or metres a second.", OPTION_FLOAT, IN(rbl_constraint_def, motor_speed),
     .required = true},
    {"force", "The most that it can give: newton metres for a hinge, and newtons for a slider.", OPTION_FLOAT,
     IN(rbl_constraint_def, motor_force), .required = true, .positive = true},
    {0},
};

static const option constraint_options[] = {
    {"type", "What it leaves free.", OPTION_CHOICE, IN(action_request, action.constraint.type),
     .required = true, .choices = rbl_constraint_type_names},
    {"limits", "{low, high}: the degrees that a hinge may turn, or the metres that a slider may move.",
     OPTION_PAIR},
    {"motor", "Drives a hinge or a slider.", OPTION_VALUE, .accepts = "Fields", .fields = motor_options},
    {.more = action_options[RBL_ACTION_CONSTRAINT]},
};

/// Reads the fields whose unit depends on the type.
static void read_axial_fields(lua_State *L, rbl_constraint_def *def) {
    float unit = def->type == RBL_CONSTRAINT_HINGE ? RADIANS_PER_DEGREE : 1;
    double limits[2];
    lua_getfield(L, 1, "limits");
    def->has_limits = to_numbers(L, -1, 2, limits);
    if (def->has_limits) def->low = (float)limits[0] * unit, def->high = (float)limits[1] * unit;
    if (lua_getfield(L, 1, "motor") != LUA_TNIL) options_read(L, lua_gettop(L), motor_options, "motor", def);
    def->motor_speed *= unit;
}

static int run_constraint(lua_State *L, const rbl_action *action) {
    rbl_constraint_id made = {0};
    action_shape(L, *action, &made);
    constraint_push(L, made);
    return 1;
}

static int call_constraint(lua_State *L) {
    action_request request = action_read(L, rbl_action_default(RBL_ACTION_CONSTRAINT));
    read_axial_fields(L, &request.action.constraint);
    return action_submit(L, &request, run_constraint);
}

const binding constraint_calls[] = {
    {"constraint", call_constraint,
     "Ties a part to another, or to the world. Without a time, returns the constraint.", constraint_options,
     .gives = "Constraint"},
    {0},
};

static int call_info(lua_State *L) {
    rbl_constraint_info info = rbl_world_constraint(script_of(L)->world, constraint_self(L));
    binding_limit_arguments(L, 1);
    lua_newtable(L);
    set_vector_field(L, "force", info.force);
    set_vector_field(L, "torque", info.torque);
    set_number_field(L, "value",
                     info.type == RBL_CONSTRAINT_HINGE ? info.value / RADIANS_PER_DEGREE : info.value);
    set_boolean_field(L, "broken", info.broken);
    seal_record(L);
    return 1;
}

const binding constraint_methods[] = {
    {"info", call_info, "Its load on `a`, its angle, travel or length, and whether it has broken.",
     .gives = "{ force: Vector, torque: Vector, value: number, broken: boolean }"},
    {0},
};
