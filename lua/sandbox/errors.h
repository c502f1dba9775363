/// Errors that read like a compiler's: "house.lua:12: blast: what is wrong".
#pragma once

#include "lua/sandbox/state.h"

/// The innermost line of the user's that is running, and the outermost of our calls made from it.
script_place place_of_caller(lua_State *L);

/// Puts a place in front of an error's message.
void place_prefix(script_place place, rbl_error *error);

/// Raises an error at the caller's place. Only RBL_BAD_INPUT can be caught.
_Noreturn void raise_error(lua_State *L, const rbl_error *error);

__attribute__((format(printf, 2, 3))) _Noreturn void raise_bad_input(lua_State *L, const char *format, ...);
__attribute__((format(printf, 2, 3))) _Noreturn void raise_over_limit(lua_State *L, const char *format, ...);

/// Raises "unknown WHAT 'typed' (did you mean 'nearest'?)".
_Noreturn void raise_unknown(lua_State *L, const char *what, const rbl_suggestion *suggestion);

/// Raises as raise_unknown does, and suggests the nearest of the keys of a table.
_Noreturn void raise_unknown_key(lua_State *L, const char *what, const char *typed, int table);

/// Raises "NAME must be WANTED, got ...", describing the value at `index`.
_Noreturn void raise_wrong_value(lua_State *L, int index, const char *name, const char *wanted);

/// Offers each string key of a table.
void suggest_keys(lua_State *L, int table, rbl_suggestion *suggestion);

/// Pushes and returns a short text for a value, with a string in quotes and a list's first items.
const char *describe_value(lua_State *L, int index);

/// A message handler that turns whatever was raised into a message which starts with a file and line.
int errors_explain(lua_State *L);
