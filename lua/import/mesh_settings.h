/// What a scene, or a glTF file's extras, say about each mesh of a model.
#pragma once

#include "lua/bindings/options.h"
#include "lua/import/model_file.h"

typedef struct {
    rbl_part_def def; ///< Of each of its parts. A null material is left to be guessed.
    script_strings tags;
    float thickness;
    bool ignore, hollow, has_hollow, has_grounded;
} mesh_settings;

extern const option mesh_options[];

/// Whether any of a mesh's names is `pattern`, in which * stands for any text.
bool mesh_matches(const file_mesh *mesh, const char *pattern);

/// Raises an error unless a pattern matches a mesh, or `with_materials` one of the file's materials.
void meshes_check_pattern(lua_State *L, const model_file *file, const char *pattern, bool with_materials);

/// Pushes the keys of the table at `index`, from the least particular pattern to the most, and checks them.
script_strings meshes_push_patterns(lua_State *L, int index, const char *field, const model_file *file,
                                    bool with_materials);

/// Whether a name is `pattern`.
bool name_matches(const char *name, const char *pattern);

/// Reads a mesh's extras, and over them each entry of the table at `index` whose pattern matches it.
mesh_settings mesh_settings_read(lua_State *L, const model_file *file, const file_mesh *mesh, int index,
                                 script_strings patterns);
