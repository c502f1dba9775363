/// Splitting a merged mesh by ranges of its vertices.
#pragma once

#include "lua/bindings/options.h"
#include "lua/import/model_file.h"

extern const option split_options[];

/// Replaces meshes by the vertex ranges that the list at `index` cuts from them. The file must have its
/// numbers. What it pushes keeps the new meshes alive.
void meshes_split(lua_State *L, int index, model_file *file);
