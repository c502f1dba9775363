#include "lua/import/split.h"

#include <string.h>

#include "lua/import/mesh_settings.h"
#include "lua/sandbox/errors.h"

typedef struct {
    const char *name, *mesh;
    double range[2];
} split_request;

const option split_options[] = {
    {"name", "The name of the new mesh.", OPTION_TEXT, IN(split_request, name), .required = true},
    {"mesh", "The mesh that it is cut from, if the file has several.", OPTION_TEXT,
     .stored_at = IN(split_request, mesh)},
    {"range", "Its first vertex, from 0, and the one after its last.", OPTION_PAIR, IN(split_request, range),
     .required = true},
    {0},
};

typedef struct {
    uint32_t lowest, count; ///< Of the numbers of its vertices.
} numbering;

static numbering numbering_of(const file_mesh *mesh) {
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (mesh->numbers[i] < lowest) lowest = mesh->numbers[i];
        if (mesh->numbers[i] > highest) highest = mesh->numbers[i];
    }
    return (numbering){lowest, highest - lowest + 1};
}

static file_mesh *find_mesh(lua_State *L, const model_file *file, const split_request *request) {
    if (!request->mesh && file->mesh_count > 1)
        raise_bad_input(L, "split '%s' needs a mesh, as %s has %u", request->name, file->path,
                        file->mesh_count);
    if (!request->mesh) return file->meshes;
    meshes_check_pattern(L, file, request->mesh, false);
    file_mesh *mesh = file->meshes;
    while (!mesh_matches(mesh, request->mesh)) mesh++;
    return mesh;
}

static bool lies_in(const file_mesh *mesh, const rbl_mesh_triangle *triangle, double from, double to) {
    for (int k = 0; k < 3; k++)
        if (mesh->numbers[triangle->corners[k]] < from || mesh->numbers[triangle->corners[k]] >= to)
            return false;
    return true;
}

/// Moves a range's triangles into a new mesh, whose memory it pushes as one block.
static file_mesh cut_range(lua_State *L, file_mesh *whole, const split_request *request) {
    numbering numbers = numbering_of(whole);
    double from = request->range[0], to = request->range[1];
    if (from != floor(from) || to != floor(to) || from < 0 || to <= from || to > numbers.count)
        raise_bad_input(L,
                        "the range of split '%s' must be whole numbers that rise from 0 to at most %u, got "
                        "{%.10g, %.10g}",
                        request->name, numbers.count, from, to);
    from += numbers.lowest, to += numbers.lowest;
    size_t count = 0;
    for (uint32_t i = 0; i < whole->triangle_count; i++)
        count += lies_in(whole, &whole->triangles[i], from, to);
    if (!count)
        raise_bad_input(L, "the range of split '%s' holds no triangle that is whole and free", request->name);

    file_mesh cut = {.names = {keep_text(L, request->name)}, .extras = whole->extras};
    memcpy(cut.names + 1, whole->names, (MODEL_MESH_MAX_NAMES - 1) * sizeof *cut.names);
    cut.vertices = push_scratch(L, count, 3 * sizeof *cut.vertices + sizeof *cut.triangles);
    cut.triangles = (rbl_mesh_triangle *)(cut.vertices + 3 * count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        rbl_mesh_triangle triangle = whole->triangles[i];
        if (!lies_in(whole, &triangle, from, to)) {
            whole->triangles[kept++] = triangle;
            continue;
        }
        for (int k = 0; k < 3; k++) {
            cut.vertices[cut.vertex_count] = whole->vertices[triangle.corners[k]];
            triangle.corners[k] = cut.vertex_count++;
        }
        cut.triangles[cut.triangle_count++] = triangle;
    }
    whole->triangle_count = kept;
    return cut;
}

void meshes_split(lua_State *L, int index, model_file *file) {
    size_t count = read_list(L, index, "split", "a list of {name=, range=}");
    file_mesh *meshes = push_scratch(L, file->mesh_count + count, sizeof *meshes);
    lua_newtable(L);
    int kept = lua_gettop(L);
    for (size_t i = 0; i < count; i++) {
        split_request request = {0};
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        options_read(L, -1, split_options, "each of split", &request);
        meshes[i] = cut_range(L, find_mesh(L, file, &request), &request);
        lua_rawseti(L, kept, (lua_Integer)i + 1);
        lua_settop(L, kept);
    }
    for (uint32_t i = 0; i < file->mesh_count; i++)
        if (file->meshes[i].triangle_count) meshes[count++] = file->meshes[i];
    file->meshes = meshes;
    file->mesh_count = (uint32_t)count;
}
