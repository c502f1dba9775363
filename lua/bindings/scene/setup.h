/// What a scene declares about itself, and what its host gives it: rules, presets and params.
#pragma once

#include "lua/bindings/options.h"

/// Gives the world the default rules and the host's seed.
void setup_begin(lua_State *L);

extern const option ground_options[];

/// Reads the `ground` of scene{}. What it pushes keeps the heights alive.
void ground_read(lua_State *L, int index, rbl_ground_def *ground);

/// Gives the world the host's preset and settings. A preset that the scene may yet define stands in as the
/// default one while it loads; after that it is an error, as is an unknown one in scene{presets=}.
void presets_apply(lua_State *L);

/// Raises an error for a param that is not "name=value".
void params_check_form(lua_State *L);

/// Raises an error for a param that the scene has not read.
void params_check_read(lua_State *L);

/// Notes that the running call depends on a rule, so that a later scene{} cannot change it in vain.
void setup_use_rule(lua_State *L, early_rule rule);

/// Calls setup_use_rule for each rule that an action depends on.
void setup_use_rules_of(lua_State *L, rbl_action_type action);
