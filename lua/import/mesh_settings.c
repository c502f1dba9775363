#include "lua/import/mesh_settings.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "lua/sandbox/errors.h"

enum { MOST_NAMES_SHOWN = 8 };

#define MESH(member) .stored_at = IN(mesh_settings, member)

const option mesh_options[] = {
    {"material", "The material of its parts.", OPTION_MATERIAL, MESH(def.material)},
    {"tags", "Tags for its parts.", OPTION_TEXTS, MESH(tags)},
    {"joint", "The kind of its bonds to parts of other names.", OPTION_CHOICE, MESH(def.joint),
     .choices = rbl_joint_names},
    {"parent", "Limits `joint` to its bonds with parts of this name.", OPTION_TEXT, MESH(def.joint_to)},
    {"grounded", "`true` grounds all its parts. `false` keeps them out of the model's `grounded = true`.",
     OPTION_BOOLEAN, MESH(def.grounded), IN(mesh_settings, has_grounded)},
    {"ignore", "Leaves it out.", OPTION_BOOLEAN, MESH(ignore)},
    {"hollow", "Whether it is a thin wall, and not a solid. Default a guess.", OPTION_BOOLEAN, MESH(hollow),
     IN(mesh_settings, has_hollow)},
    {"thickness", "Metres through a thin wall.", OPTION_FLOAT, MESH(thickness), .positive = true},
    {"name", "The name of its parts. Default the mesh's.", OPTION_TEXT, MESH(def.name)},
    {"color", "Its colour. Default the file's.", OPTION_COLOR, MESH(def.color)},
    {"kind", "What it is for, which sets its hit points.", OPTION_CHOICE, MESH(def.kind),
     .choices = rbl_kind_names},
    {"durability", "Hit points of each part.", OPTION_FLOAT, MESH(def.durability), .positive = true},
    {"unbreakable", "Whether it takes no damage. Default false.", OPTION_BOOLEAN, MESH(def.unbreakable)},
    {"structural", "Whether it holds up what is bonded to it. Default true.", OPTION_BOOLEAN,
     MESH(def.structural)},
    {0},
};

/// The fields that extras may set, each under its own name or as "destructionMaterial" and so on.
static const char *const extra_fields[] = {"material", "tags",   "joint",     "parent", "grounded",
                                           "ignore",   "hollow", "thickness", NULL};

bool name_matches(const char *name, const char *pattern) {
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*')
            after_star = ++pattern, retry = name;
        else if (*pattern == *name)
            pattern++, name++;
        else if (after_star)
            pattern = after_star, name = ++retry;
        else
            return false;
    }
    return !pattern[strspn(pattern, "*")];
}

bool mesh_matches(const file_mesh *mesh, const char *pattern) {
    for (const char *const *name = mesh->names; *name; name++)
        if (name_matches(*name, pattern)) return true;
    return false;
}

void meshes_check_pattern(lua_State *L, const model_file *file, const char *pattern, bool with_materials) {
    rbl_suggestion suggestion = {.typed = pattern};
    for (uint32_t i = 0; i < file->mesh_count; i++)
        if (mesh_matches(&file->meshes[i], pattern)) return;
    for (uint32_t i = 0; with_materials && i < file->material_count; i++) {
        if (name_matches(file->materials[i].name, pattern)) return;
        rbl_suggestion_offer(&suggestion, file->materials[i].name);
    }
    for (uint32_t i = 0; i < file->mesh_count; i++)
        rbl_suggestion_offer(&suggestion, file->meshes[i].names[0]);
    rbl_error error;
    rbl_fail_unknown(&error, with_materials ? "mesh or material" : "mesh", &suggestion);
    for (uint32_t i = 0; !suggestion.nearest && i < file->mesh_count && i <= MOST_NAMES_SHOWN; i++)
        rbl_fail(&error, RBL_BAD_INPUT, "%s%s %s", error.message, i ? "," : "; its meshes are",
                 i < MOST_NAMES_SHOWN ? file->meshes[i].names[0] : "...");
    raise_bad_input(L, "%s: %s", file->path, error.message);
}

/// Those with a star first, then the shorter.
static int compare_patterns(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    if (!strchr(a, '*') != !strchr(b, '*')) return strchr(a, '*') ? -1 : 1;
    return strlen(a) != strlen(b) ? (strlen(a) < strlen(b) ? -1 : 1) : strcmp(a, b);
}

script_strings meshes_push_patterns(lua_State *L, int index, const char *field, const model_file *file,
                                    bool with_materials) {
    if (!index) return (script_strings){0};
    if (!lua_istable(L, index)) raise_wrong_value(L, index, field, "a table keyed by mesh names");
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++)
        if (lua_type(L, -2) != LUA_TSTRING) raise_wrong_value(L, index, field, "a table keyed by mesh names");
    const char **patterns = push_scratch(L, count, sizeof *patterns), **next = patterns;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) *next++ = lua_tostring(L, -2);
    qsort(patterns, count, sizeof *patterns, compare_patterns);
    for (size_t i = 0; i < count; i++) meshes_check_pattern(L, file, patterns[i], with_materials);
    return (script_strings){patterns, count};
}

static void push_json(lua_State *L, const cJSON *value, bool is_flag) {
    if (cJSON_IsString(value)) {
        lua_pushstring(L, value->valuestring);
    } else if (cJSON_IsNumber(value) && !is_flag) {
        lua_pushnumber(L, value->valuedouble);
    } else if (cJSON_IsBool(value) || cJSON_IsNumber(value)) { // Blender writes its flags as 0 and 1.
        lua_pushboolean(L, cJSON_IsTrue(value) || value->valuedouble != 0);
    } else {
        lua_newtable(L);
        lua_Integer count = 0;
        for (const cJSON *item = value->child; item; item = item->next) {
            cJSON_IsString(item) ? (void)lua_pushstring(L, item->valuestring) : lua_pushboolean(L, false);
            lua_rawseti(L, -2, ++count);
        }
    }
}

static void copy_extra(lua_State *L, const cJSON *object, const char *key, const char *field) {
    const cJSON *value = cJSON_GetObjectItem(object, key); // In any letter case.
    if (!value || cJSON_IsNull(value)) return;
    push_json(L, value, strcmp(field, "thickness") != 0);
    lua_setfield(L, -2, field);
}

static int convert_extras(lua_State *L) {
    const cJSON *extras = lua_touserdata(L, 1), *part = cJSON_GetObjectItem(extras, "destructionPart");
    lua_newtable(L);
    for (const char *const *field = extra_fields; *field; field++) {
        char key[32];
        snprintf(key, sizeof key, "destruction%s", *field);
        copy_extra(L, extras, *field, *field);
        copy_extra(L, extras, key, *field);
    }
    if (cJSON_IsString(part)) copy_extra(L, extras, "destructionPart", "name");
    if (!cJSON_IsObject(part)) return 1;
    copy_extra(L, part, "id", "name");
    copy_extra(L, part, "material", "material");
    copy_extra(L, part, "parent", "parent");
    copy_extra(L, part, "kind", "joint");
    return 1;
}

/// Pushes a table of the fields that a mesh's extras set.
static void push_extras(lua_State *L, const file_mesh *mesh) {
    cJSON *extras = mesh->extras ? cJSON_Parse(mesh->extras) : NULL;
    lua_pushcfunction(L, convert_extras);
    lua_pushlightuserdata(L, extras);
    int status = lua_pcall(L, 1, 1, 0);
    cJSON_Delete(extras);
    if (status != LUA_OK) lua_error(L);
}

/// Takes from the table at `extras` each field that the one on top of the stack has.
static void drop_overruled(lua_State *L, int extras) {
    for (const option *field = mesh_options; field->name && lua_istable(L, -1); field++) {
        bool is_overruled = lua_getfield(L, -1, field->name) != LUA_TNIL;
        lua_pop(L, 1);
        if (is_overruled) lua_pushnil(L), lua_setfield(L, extras, field->name);
    }
}

static void read_extras(lua_State *L, int extras, const char *within, mesh_settings *settings) {
    rbl_error error;
    if (lua_getfield(L, extras, "material") == LUA_TSTRING &&
        !rbl_world_find_material(script_of(L)->world, lua_tostring(L, -1), &error).index)
        raise_bad_input(L, "%s: %s; define it, or overrule it in `meshes`", within, error.message);
    options_read(L, extras, mesh_options, within, settings);
}

mesh_settings mesh_settings_read(lua_State *L, const model_file *file, const file_mesh *mesh, int index,
                                 script_strings patterns) {
    mesh_settings settings = {.def = rbl_part_def_default()};
    settings.def.name = mesh->names[0];
    push_extras(L, mesh);
    int extras = lua_gettop(L);
    for (size_t i = 0; i < patterns.count; i++) {
        if (!mesh_matches(mesh, patterns.items[i])) continue;
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        const char *within = lua_pushfstring(L, "meshes['%s']", patterns.items[i]);
        lua_getfield(L, index, patterns.items[i]);
        drop_overruled(L, extras);
        options_read(L, -1, mesh_options, within, &settings);
    }
    read_extras(L, extras, lua_pushfstring(L, "%s: the extras of '%s'", file->path, mesh->names[0]),
                &settings);
    settings.tags = keep_strings(L, settings.tags);
    settings.def.name = keep_text(L, settings.def.name);
    settings.def.joint_to = keep_text(L, settings.def.joint_to);
    lua_settop(L, extras - 1);
    return settings;
}
