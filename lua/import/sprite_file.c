#include "lua/import/sprite_file.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <string.h>

#include "lua/sandbox/errors.h"

enum { MOST_BYTES = 1 << 16, VERSION = 1 };

/// What a file may say that is no field of the call.
static const char *const ABOUT_THE_FILE[] = {"format", "version", "source", "files", NULL};

/// Pushes the text, with a NUL after it.
static const char *push_text(lua_State *L, const char *path, size_t *size) {
    char *text = push_scratch(L, MOST_BYTES + 1, 1);
    FILE *stream = fopen(path, "rbe");
    *size = stream ? fread(text, 1, MOST_BYTES + 1, stream) : 0;
    int cause = !stream || ferror(stream) ? errno : 0;
    if (stream) fclose(stream);
    if (cause) raise_bad_input(L, "cannot read %.800s: %s", path, strerror(cause));
    if (*size == 0) raise_bad_input(L, "%.800s: the file is empty", path);
    if (*size > MOST_BYTES)
        raise_over_limit(L, "%.800s: a sprite.json has a limit of %d KiB", path, MOST_BYTES >> 10);
    text[*size] = '\0';
    return text;
}

static int free_json(lua_State *L) {
    cJSON_Delete(*(cJSON **)lua_touserdata(L, 1));
    return 0;
}

/// It lives for as long as what this pushes.
static const cJSON *push_json(lua_State *L, const char *path) {
    size_t size;
    const char *text = push_text(L, path, &size), *end = text;
    cJSON **root = push_scratch(L, 1, sizeof(cJSON *));
    *root = NULL;
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, free_json);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    *root = cJSON_ParseWithLengthOpts(text, size + 1, &end, true);
    if (*root) return *root;
    unsigned line = 1;
    for (; text < end; text++) line += *text == '\n';
    raise_bad_input(L, "%.800s: not valid JSON, at line %u; file must be a sprite.json", path, line);
}

/// No field is deeper than a list, so anything within one that is not plain becomes an empty table.
static void push_value(lua_State *L, const cJSON *value, bool is_in_list) {
    if (cJSON_IsString(value)) {
        lua_pushstring(L, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        lua_pushnumber(L, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        lua_pushboolean(L, cJSON_IsTrue(value));
    } else if (cJSON_IsNull(value)) {
        lua_pushnil(L);
    } else {
        lua_newtable(L);
        lua_Integer count = 0;
        for (const cJSON *item = value->child; item && cJSON_IsArray(value) && !is_in_list;
             item = item->next) {
            push_value(L, item, true);
            lua_rawseti(L, -2, ++count);
        }
    }
}

static void check_format(lua_State *L, const char *path, const cJSON *root) {
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(root, "format"));
    if (!format || strcmp(format, "rubble.sprite") != 0)
        raise_bad_input(L, "%.800s: \"format\" must be \"rubble.sprite\"", path);
    if (cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(root, "version")) != VERSION)
        raise_bad_input(L, "%.800s: \"version\" must be %d", path, VERSION);
    if (cJSON_GetObjectItemCaseSensitive(root, "file"))
        raise_bad_input(L, "%.800s: \"file\" cannot be given in a file", path);
}

int sprite_file_push(lua_State *L, const char *path, int given) {
    const cJSON *root = push_json(L, path);
    check_format(L, path, root);
    lua_newtable(L);
    for (const cJSON *field = root->child; field; field = field->next) {
        bool is_given = lua_getfield(L, given, field->string) != LUA_TNIL;
        lua_pop(L, 1);
        if (is_given || rbl_choose(ABOUT_THE_FILE, "field", field->string, NULL) >= 0) continue;
        push_value(L, field, false);
        lua_setfield(L, -2, field->string);
    }
    return lua_gettop(L);
}
