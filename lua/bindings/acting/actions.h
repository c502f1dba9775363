/// The core's actions as calls, made from its description of each. An action is checked when it is declared,
/// and finds its parts and objects when it is due. One that has a summary is a global function with no code
/// of its own. A call that adds something reads a request, and then submits it.
#pragma once

#include "lua/bindings/handles.h"
#include "lua/bindings/scene/timeline.h"

enum { MOST_TARGETS = 2 };

/// Carries out an action that is due, and returns how many results it pushed.
typedef int action_runner(lua_State *L, const rbl_action *action);

typedef struct {
    action_time time;
    rbl_action action;
    bool is_given[RBL_MAX_ACTION_FIELDS];
    struct {
        const rbl_field *field; ///< NULL if it is not given.
        int index;              ///< On the stack, while the request is being read.
        union {
            part_reference part;
            object_reference object;
        };
    } targets[MOST_TARGETS];
    action_runner *run;
} action_request;

/// By type of action: its fields that have a summary, and `time`. Their request is an action_request.
extern option action_options[][RBL_MAX_ACTION_FIELDS + 2];

/// Lays the running call's fields over an action.
action_request action_read(lua_State *L, rbl_action action);

/// Whether the scene gave the field of this name.
bool action_gives(const action_request *request, const char *name);

/// Checks a request, and then runs it or keeps it for its time.
int action_submit(lua_State *L, action_request *request, action_runner *run);

/// Runners without results: for action_perform, and for action_shape.
action_runner action_run, action_run_shaping;
