#include "lua/bindings/acting/actions.h"

#include <assert.h>
#include <string.h>

#include "lua/bindings/acting/replay.h"
#include "lua/sandbox/errors.h"

#define COUNT_ONE(TYPE, name, def_type) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
enum { ACTION_TYPES = RBL_ACTIONS(COUNT_ONE) };

option action_options[ACTION_TYPES][RBL_MAX_ACTION_FIELDS + 2];
binding action_calls[ACTION_TYPES + 1];

static bool is_target(const rbl_field *field) {
    return field->type == RBL_FIELD_PART || field->type == RBL_FIELD_OBJECT;
}

action_request action_read(lua_State *L, rbl_action action) {
    action_request request = {.action = action};
    binding_read(L, &request);
    const rbl_field *fields = rbl_action_fields(action.type);
    char *record = (char *)&request.action;
    for (size_t i = 0, targets = 0; fields[i].name; targets += is_target(&fields[i++])) {
        if (!request.is_given[i]) continue;
        if (fields[i].flag_offset) *(bool *)(record + fields[i].flag_offset) = true;
        if (is_target(&fields[i])) request.targets[targets].field = &fields[i];
        if (!fields[i].is_angular) continue;
        float *numbers = (void *)(record + fields[i].offset);
        for (int k = 0; k < (fields[i].type == RBL_FIELD_VECTOR ? 3 : 1); k++) numbers[k] *= RBL_TAU_F / 360;
    }
    return request;
}

bool action_gives(const action_request *request, const char *name) {
    const rbl_field *fields = rbl_action_fields(request->action.type);
    size_t i = 0;
    while (strcmp(fields[i].name, name) != 0) i++;
    return request->is_given[i];
}

static int run_when_due(lua_State *L, const void *data) {
    const action_request *request = data;
    rbl_action action = request->action;
    for (size_t i = 0; i < MOST_TARGETS; i++) {
        const rbl_field *field = request->targets[i].field;
        if (!field) continue;
        *(uint32_t *)((char *)&action + field->offset) =
            field->type == RBL_FIELD_PART ? resolve_part(L, request->targets[i].part).index
                                          : resolve_object(L, request->targets[i].object).index;
    }
    return request->run(L, &action);
}

int action_submit(lua_State *L, action_request *request, action_runner *run) {
    rbl_error error;
    if (!rbl_action_check(script_of(L)->world, &request->action, &error)) raise_error(L, &error);
    for (size_t i = 0; i < MOST_TARGETS; i++) {
        const rbl_field *field = request->targets[i].field;
        if (field && field->type == RBL_FIELD_PART)
            request->targets[i].part = read_part_reference(L, request->targets[i].index, field->name);
        else if (field)
            request->targets[i].object = read_object_reference(L, request->targets[i].index);
    }
    request->run = run;
    return timeline_act(L, request->time, run_when_due, request, sizeof *request);
}

int action_run(lua_State *L, const rbl_action *action) {
    action_perform(L, *action, NULL);
    return 0;
}

int action_run_shaping(lua_State *L, const rbl_action *action) {
    action_shape(L, *action, NULL);
    return 0;
}

static int call_action(lua_State *L) {
    int type = rbl_choose(rbl_action_names, "action", binding_running(L)->name, NULL);
    action_request request = action_read(L, rbl_action_default((rbl_action_type)type));
    return action_submit(L, &request, action_run);
}

/// A scene gives a rotation in degrees where the log has a quaternion, and always names a choice.
static option option_of_field(const rbl_field *field, size_t position, size_t target) {
    static const option_type types[] = {
        [RBL_FIELD_PART] = OPTION_VALUE,        [RBL_FIELD_OBJECT] = OPTION_VALUE,
        [RBL_FIELD_MATERIAL] = OPTION_MATERIAL, [RBL_FIELD_CHOICE] = OPTION_CHOICE,
        [RBL_FIELD_BOOL] = OPTION_BOOLEAN,      [RBL_FIELD_SWITCH] = OPTION_BOOLEAN,
        [RBL_FIELD_COUNT] = OPTION_COUNT,       [RBL_FIELD_NUMBER] = OPTION_FLOAT,
        [RBL_FIELD_DOUBLE] = OPTION_DOUBLE,     [RBL_FIELD_VECTOR] = OPTION_VECTOR,
        [RBL_FIELD_ROTATION] = OPTION_ROTATION, [RBL_FIELD_INDICES] = OPTION_INDICES,
    };
    option made = {field->type == RBL_FIELD_ROTATION ? "rotation" : field->name,
                   field->summary,
                   types[field->type],
                   IN(action_request, action) + field->offset,
                   IN(action_request, is_given[position]),
                   .required = field->is_required || field->choices,
                   .positive = field->is_positive,
                   .choices = field->choices};
    if (!is_target(field)) return made;
    assert(target < MOST_TARGETS);
    made.stored_at = IN(action_request, targets[target].index);
    made.accepts = field->type == RBL_FIELD_PART ? "PartRef" : "Object|string|Part|Part[]";
    return made;
}

/// Runs before main, so that these tables can be read as if they were constant, like all the others.
__attribute__((constructor)) static void describe_actions(void) {
    binding *call = action_calls;
    for (rbl_action_type type = 0; rbl_action_names[type]; type++) {
        const rbl_field *fields = rbl_action_fields(type);
        option *next = action_options[type];
        for (size_t i = 0, targets = 0; fields[i].name; targets += is_target(&fields[i++]))
            if (fields[i].summary) *next++ = option_of_field(&fields[i], i, targets);
        *next = (option)TIME_OPTION(action_request);
        if (rbl_action_summary(type))
            *call++ = (binding){rbl_action_names[type], call_action, rbl_action_summary(type),
                                action_options[type]};
    }
}
