/// An action is described once, by a row that stands beside the code which does it. The row drives
/// rbl_world_act, the action's own public call, the log's writer and reader, and the scene language's call
/// with its errors and editor definitions. To add an action, declare its def and its call in a public header,
/// give it a line in RBL_ACTIONS (rubble/replay.h) and its call in calls.c, and define its row. heat.c has
/// two short examples.
#pragma once

#include "rubble/profile.h"
#include "rubble/replay.h"

typedef struct {
    const char *summary; ///< See rbl_action_summary.
    rbl_phase phase;     ///< That it is charged to.
    rbl_field fields[RBL_MAX_ACTION_FIELDS + 1];
} rbl_action_facts;

// NOLINTBEGIN(bugprone-macro-parentheses): they take types and the names of members

/// Declares the row `rbl_NAME_action`, of the type `rbl_NAME_row`. Without `defaults` a def starts as zeros.
/// Either check, or none, says whether the values would do, now or later. `perform` runs once they have
/// passed, and the parts and objects among the fields are known to exist. It may still refuse, before it
/// changes anything.
#define RBL_DECLARE_ROW(TYPE, name, def_type)                                                    \
    typedef struct {                                                                             \
        rbl_action_facts facts;                                                                  \
        def_type (*defaults)(void);                                                              \
        bool (*check)(const def_type *def, rbl_error *error);                                    \
        bool (*check_in_world)(const rbl_world *world, const def_type *def, rbl_error *error);   \
        bool (*perform)(rbl_world * world, const def_type *def, void *result, rbl_error *error); \
    } rbl_##name##_row;                                                                          \
    extern const rbl_##name##_row rbl_##name##_action;
RBL_ACTIONS(RBL_DECLARE_ROW)

// clang-format off
/// A field that an action takes or needs: its member, its type, its summary, and any more of rbl_field.
#define RBL_TAKES_AS(name, member, type, ...) \
    {name, RBL_FIELD_##type, offsetof(rbl_action, member), .summary = __VA_ARGS__}
#define RBL_TAKES(def, member, ...) RBL_TAKES_AS(#member, def.member, __VA_ARGS__)
#define RBL_NEEDS_AS(...) RBL_TAKES_AS(__VA_ARGS__, .is_required = true)
#define RBL_NEEDS(...) RBL_TAKES(__VA_ARGS__, .is_required = true)
#define RBL_GIVEN_IF(flag) .flag_offset = offsetof(rbl_action, flag)
// clang-format on

// NOLINTEND(bugprone-macro-parentheses)
