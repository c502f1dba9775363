/// Objects and their parts.
#pragma once

#include "lua/bindings/options.h"

typedef struct {
    rbl_object_def def;
    bool stress, has_stress;
    int soil; ///< A stack index.
} object_request;

/// The fields of object{}, of an object_request.
extern const option object_options[];

rbl_object_id build_object(lua_State *L, object_request *request);

typedef struct {
    rbl_part_def def;
    script_strings tags;
    bool has_seed;
    int points;          ///< The stack index of a hull's.
    int coat, rebar;     ///< Stack indices.
    int hollow, explode; ///< Stack indices.
    rbl_explosive explosive;
} part_request;

/// The fields that every part and prefab takes, of a part_request.
extern const option part_options[];

/// The object that the running call builds into: the one before the colon, else the shared one while
/// loading, else a new one.
rbl_object_id building_target(lua_State *L);

/// Reads the table at `index` as the fields of the shape "box", "cylinder", "sphere", "hull" or "capsule".
part_request read_shape(lua_State *L, const char *shape, int index);

/// Moves into its `def` what was read beside it.
void settle_part_request(lua_State *L, part_request *request);

/// Adds the part and pushes its handle.
void build_part(lua_State *L, part_request *request);
