/// The one way by which a scene's actions reach the world, so that each is logged, and a log can stand in for
/// them.
#pragma once

#include "lua/sandbox/state.h"

/// Carries out an action, or raises its error. Under a replay it carries out the log's next one instead, if
/// that is due and of the same type; if not, `result` stays as it is.
void action_perform(lua_State *L, rbl_action action, void *result);

/// Carries out an action that shapes things, as action_perform does. While the scene loads, such an action is
/// building, which a replay keeps.
void action_shape(lua_State *L, rbl_action action, void *result);

/// Carries out the log's actions that are due, and for which the scene has made no call. False if there are
/// none. Those that came from `finish` wait for `has_finished`.
bool replay_catch_up(lua_State *L, bool has_finished);

/// Raises an error for a log that does not fit the scene's rate and duration.
void replay_check(lua_State *L);
