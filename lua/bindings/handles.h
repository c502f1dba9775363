/// Parts, objects, lattices, grids and constraints as Lua values. A handle is a light userdata that holds the
/// id itself, so it takes no memory, the same part is always the same value, and handles have an order.
#pragma once

#include "lua/bindings/binding.h"

void handles_open(lua_State *L);

/// The lists of methods of each kind in turn, from 0, and what errors call one. NULL past the last kind.
const binding *const *handle_methods(int kind, const char **name);

/// Each pushes nil for a null id.
void part_push(lua_State *L, rbl_part_id part);
void part_push_of_generation(lua_State *L, rbl_part_id part, uint32_t generation);
void object_push(lua_State *L, rbl_object_id object);
void lattice_push(lua_State *L, rbl_lattice_id lattice);
void constraint_push(lua_State *L, rbl_constraint_id constraint);
void grid_push(lua_State *L, rbl_grid_id grid);

/// Each gives a null id for any other value. A sprite stands for its object too. A discarded piece whose id
/// has passed on gives that of a part which is always gone.
rbl_part_id to_part(lua_State *L, int index);
rbl_object_id to_object(lua_State *L, int index);
rbl_grid_id to_grid(lua_State *L, int index);

/// Of the value at `index`, which is a part. For such a piece, its last values but for the shape, which is
/// NULL.
rbl_part_info part_describe(lua_State *L, int index);

/// Keeps those last values. Call it before each step.
void parts_remember_expiring(lua_State *L);

/// The value before the colon of the running method.
rbl_part_id part_self(lua_State *L);
rbl_object_id object_self(lua_State *L);
rbl_lattice_id lattice_self(lua_State *L);
rbl_constraint_id constraint_self(lua_State *L);
rbl_grid_id grid_self(lua_State *L);

/// A part as a scene names it, which need not have been built yet.
typedef struct {
    rbl_part_id id;
    const char *name; ///< If the id is null: a name or path. Lasts as long as the script.
    uint32_t generation;
} part_reference;

part_reference read_part_reference(lua_State *L, int index, const char *field);

/// Null if no part has the path.
rbl_part_id part_at_path(lua_State *L, const char *path);

/// Raises an error unless the reference now means just one part.
rbl_part_id resolve_part(lua_State *L, part_reference reference);

/// An object as a scene names it, which need not have been built yet.
typedef struct {
    rbl_object_id id;
    const char *name;     ///< If the id is null. Lasts as long as the script.
    uint32_t parts_given; ///< If it was named by parts: how many of those that were added to it.
} object_reference;

object_reference read_object_reference(lua_State *L, int target);

/// Raises an error unless the reference now means one whole object.
rbl_object_id resolve_object(lua_State *L, object_reference reference);

/// Raises an error for a name, tag or object that nothing ever had.
rbl_part_list find_parts(lua_State *L, const rbl_part_filter *filter);

#define ALL_PART_STATES UINT32_MAX
