#include "lua/import/model_cache.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lua/sandbox/errors.h"

static uint64_t key_of(const char *path, const rbl_model_def *def) {
    const float options[] = {def->tolerance, def->gap, (float)def->max_cuts};
    uint64_t key = XXH64(options, sizeof options, XXH64(path, strlen(path), 0));
    for (const rbl_mesh *mesh = def->meshes; mesh < def->meshes + def->mesh_count; mesh++) {
        const float settings[] = {(float)mesh->fill, mesh->thickness};
        key = XXH64(settings, sizeof settings, key);
        key = XXH64(mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices, key);
        key = XXH64(mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles, key);
    }
    return key;
}

static int free_model(lua_State *L) {
    rbl_model_destroy(*(rbl_model **)lua_touserdata(L, 1));
    return 0;
}

const rbl_model *model_cache_get(lua_State *L, const char *path, const rbl_model_def *def) {
    lua_Integer key = (lua_Integer)key_of(path, def);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "models");
    if (lua_rawgeti(L, -1, key) == LUA_TNIL) {
        lua_pop(L, 1);
        *(rbl_model **)push_scratch(L, 1, sizeof(rbl_model *)) = NULL;
        lua_createtable(L, 0, 1);
        lua_pushcfunction(L, free_model);
        lua_setfield(L, -2, "__gc");
        lua_setmetatable(L, -2);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, key);
    }
    rbl_model **model = lua_touserdata(L, -1);
    lua_pop(L, 2);
    rbl_error error;
    if (*model || (*model = rbl_model_create(def, &error))) return *model;
    rbl_fail(&error, error.status, "%s: %s", path, error.message);
    raise_error(L, &error);
}
