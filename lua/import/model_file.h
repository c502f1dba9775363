/// A model file, read by Assimp in a process of its own, so that a file which crashes or hangs it is only a
/// bad file.
#pragma once

#include "lua/sandbox/state.h"

enum { MODEL_FILE_MAX_MB = 256, MODEL_MESH_MAX_NAMES = 8 };

/// All that one node of the file holds, in the file's space.
typedef struct {
    /// Its own, then its mesh's and those of the nodes above it. Ends with NULL.
    const char *names[MODEL_MESH_MAX_NAMES + 1];
    const char *extras; ///< A JSON object, or NULL.
    rbl_mesh_vertex *vertices;
    rbl_mesh_triangle *triangles;
    const uint32_t *numbers; ///< Of the vertices, as the file counts them from 0. NULL unless asked for.
    uint32_t vertex_count, triangle_count;
} file_mesh;

typedef struct {
    const char *name, *texture_name; ///< Each may be empty.
    bool has_color, is_clear;
} file_material;

typedef struct {
    const char *path;
    file_mesh *meshes;
    rbl_paint *paints; ///< One for each material.
    file_material *materials;
    uint32_t mesh_count, material_count;
} model_file;

/// Lists every file that it takes among the scene's, and prints a note for each that it has to do without.
/// What it pushes keeps the result alive.
model_file model_file_read(lua_State *L, const char *path, bool with_numbers);
