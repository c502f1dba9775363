/// The calls of rubble/replay.h, which find each action's row.
#include "core/world/actions/act.h"

#include "core/base/check.h"
#include "core/world/world.h"

#define NAME(TYPE, name, def_type) #name,
const char *const rbl_action_names[] = {RBL_ACTIONS(NAME) NULL};

static const rbl_action_facts *facts_of(rbl_action_type type) {
#define FACTS(TYPE, name, def_type) &rbl_##name##_action.facts,
    static const rbl_action_facts *const table[] = {RBL_ACTIONS(FACTS)}, none = {0};
    return (size_t)type < RBL_COUNT_OF(table) ? table[type] : &none;
}

const rbl_field *rbl_action_fields(rbl_action_type type) { return facts_of(type)->fields; }
const char *rbl_action_summary(rbl_action_type type) { return facts_of(type)->summary; }

rbl_action rbl_action_default(rbl_action_type type) {
    rbl_action action;
    memset(&action, 0, sizeof action);
    action.type = type;
#define SET_DEFAULTS(TYPE, name, def_type)                         \
    if (type == RBL_ACTION_##TYPE && rbl_##name##_action.defaults) \
        action.name = rbl_##name##_action.defaults();
    RBL_ACTIONS(SET_DEFAULTS)
    return action;
}

bool rbl_action_check(const rbl_world *world, const rbl_action *action, rbl_error *error) {
#define CHECK(TYPE, name, def_type)                                                            \
    case RBL_ACTION_##TYPE:                                                                    \
        if (rbl_##name##_action.check) return rbl_##name##_action.check(&action->name, error); \
        return !rbl_##name##_action.check_in_world ||                                          \
               rbl_##name##_action.check_in_world(world, &action->name, error);
    switch (action->type) { RBL_ACTIONS(CHECK) }
    return rbl_check_choice("type", action->type, rbl_action_names, error);
}

/// A part or an object that is not required may be null.
static bool check_targets(const rbl_world *world, const rbl_action *action, rbl_error *error) {
    for (const rbl_field *field = rbl_action_fields(action->type); field->name; field++) {
        if (field->type != RBL_FIELD_PART && field->type != RBL_FIELD_OBJECT) continue;
        const void *id = (const char *)action + field->offset;
        if (!field->is_required && !*(const uint32_t *)id) continue;
        if (field->type == RBL_FIELD_PART ? !rbl_world_check_part(world, *(const rbl_part_id *)id, error)
                                          : !rbl_world_check_object(world, *(const rbl_object_id *)id, error))
            return false;
    }
    return true;
}

static bool perform(rbl_world *world, const void *def, void *result, rbl_error *error) {
    const rbl_action *action = def;
    if (!rbl_action_check(world, action, error) || !check_targets(world, action, error)) return false;
#define PERFORM(TYPE, name, def_type) \
    case RBL_ACTION_##TYPE: return rbl_##name##_action.perform(world, &action->name, result, error);
    switch (action->type) { RBL_ACTIONS(PERFORM) }
    return false;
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

bool rbl_world_act(rbl_world *world, const rbl_action *action, void *result, rbl_error *error) {
    rbl_action plain = without_negative_zeros(*action);
    return rbl_world_measure(world, facts_of(action->type)->phase, perform, &plain, result, error);
}
