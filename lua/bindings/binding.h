/// The calls of the scene language, as data.
#pragma once

#include "lua/bindings/options.h"

// A binding leaves out the fields at its end that it has no use for.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/// Lists of them end with a NULL name. `takes` and `gives` are for editors: types as LuaCATS writes them,
/// where a capital marks one of ours, such as Part, Object, Vector (which comes back) or Triple (any {x, y,
/// z}).
typedef struct {
    const char *name;
    lua_CFunction function;
    const char *summary;
    const option *options; ///< Of a call that takes one table of named fields.
    const char *takes;     ///< The arguments of any other, as in "time: number, label?: string".
    const char *gives;     ///< What it returns, as in "Part[]" or "{ min: Vector, max: Vector }?".
} binding;

/// Pushes a binding as a Lua function.
void binding_push(lua_State *L, const binding *call, bool is_method);

/// Puts each binding into the table on top of the stack.
void bindings_register(lua_State *L, const binding *calls, bool are_methods);

/// The binding that a value is, or NULL.
const binding *binding_at(lua_State *L, int index);

/// The binding that is running.
static inline const binding *binding_running(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }
static inline bool binding_is_method(lua_State *L) { return lua_toboolean(L, lua_upvalueindex(2)); }

/// Reads the running call's one table of fields, which follows `self` in a method, and returns its index.
/// A table that is left out is empty.
int binding_read(lua_State *L, void *request);

/// Raises an error if the call was given more than `most` arguments.
void binding_limit_arguments(lua_State *L, int most);

/// Replaces a function of Lua's own, such as "string" "format", by one that may use `call_original`.
void replace_original(lua_State *L, const char *library, const char *name, lua_CFunction replacement);

/// Runs the function that the running one replaced, in the same frame so that its errors read the same.
static inline int call_original(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

/// The global functions, by the file that defines them.
extern const binding setup_calls[], material_calls[], preset_calls[], param_calls[], object_calls[],
    shape_calls[], prefab_calls[], hit_calls[], blast_calls[], joint_calls[], constraint_calls[],
    timeline_calls[], picture_calls[], query_calls[], probe_calls[], event_calls[], module_calls[];

/// The plain actions. See lua/bindings/acting/actions.h.
extern binding action_calls[];

/// Every list of global functions but the two below. Ends with NULL.
extern const binding *const global_calls[];

/// `vec`; and `expect` itself, followed by its fields.
extern const binding vector_calls[], expect_calls[];

extern const binding vector_methods[], constraint_methods[];

/// The methods of a part. Those of an object are `shape_calls`, `prefab_calls` and the last two.
extern const binding part_methods[], heat_methods[], cutting_methods[], object_methods[], placement_methods[];
