#include "lua/sandbox/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/confinement.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/limits.h"

/// A server is sent the files that a scene opens while it loads. One that is missing later may well be on the
/// client, so the scene must not catch the error and go on to another result.
static void refuse_unsent(lua_State *L, const char *lack) {
    script *self = script_of(L);
    if (self->loading || !getenv(CONFINEMENT_VARIABLE)) return;
    rbl_fail(
        &self->limits.fatal, RBL_BAD_INPUT,
        "%.700s; a file that the scene opens only in mid-run is sent to the server only if --upload names it",
        lack);
    place_prefix(place_of_caller(L), &self->limits.fatal);
    limits_check(L);
}

/// Every file that a scene names comes through here before it is opened.
static const char *list_file(lua_State *L, const char *path) {
    if (!confinement_allows(path))
        raise_bad_input(L,
                        "%.800s is outside the job's folder; on a server a scene reads only the files that "
                        "were sent with it, by relative paths",
                        path);
    if (access(path, F_OK) != 0) {
        refuse_unsent(L, lua_pushfstring(L, "there is no %s", path));
        lua_pop(L, 1);
    }
    script *self = script_of(L);
    const char *kept = keep_text(L, path);
    for (size_t i = 0; i < self->files.count; i++)
        if (self->files.items[i] == kept) return kept;
    LIST_PUSH(L, self->files, kept);
    if (self->def->file) self->def->file(self->def->context, kept);
    return kept;
}

/// Pushes the folder that a file is in, with its final slash. It is empty for the current one.
static const char *push_folder_of(lua_State *L, const char *path) {
    const char *slash = strrchr(path, '/');
    return lua_pushlstring(L, path, slash ? (size_t)(slash - path) + 1 : 0);
}

const char *files_beside(lua_State *L, const char *file, const char *name) {
    if (name[0] == '/') return list_file(L, name);
    const char *folder = push_folder_of(L, file);
    return list_file(L, lua_pushfstring(L, "%s%s", folder, name));
}

const char *files_locate(lua_State *L, const char *name) {
    return files_beside(L, place_of_caller(L).file, name);
}

void files_load(lua_State *L, const char *path) {
    int status = luaL_loadfilex(L, list_file(L, path), "t");
    if (status == LUA_OK) return;
    int cause = errno;
    limits_check(L);
    const char *message = lua_tostring(L, -1);
    if (status == LUA_ERRFILE)
        lua_pushfstring(L, "%s: cannot read it: %s", path, strerror(cause));
    else if (strstr(message, "attempt to load a binary chunk"))
        lua_pushfstring(L, "%s: is compiled Lua, and only source text can be loaded", path);
    else if (strstr(message, ":1: unexpected symbol near '<\\255>'") ||
             strstr(message, ":1: unexpected symbol near '<\\254>'"))
        lua_pushfstring(L, "%s: looks like UTF-16; save it as UTF-8", path);
    lua_error(L);
}

/// Words of letters, digits, '_' and '-', with one '.' or '/' between them.
static bool is_module_name(const char *name) {
    for (;; name++) {
        size_t word = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
        name += word;
        if (word == 0 || (*name != '.' && *name != '/')) return word > 0 && *name == '\0';
    }
}

/// Pushes the folder that `require` tries in turn `index`, as push_folder_of does.
static const char *push_search_folder(lua_State *L, size_t index) {
    const script_def *def = script_of(L)->def;
    if (index == 0) return push_folder_of(L, def->path);
    const char *folder = def->includes.items[index - 1];
    return lua_pushfstring(L, "%s%s", folder, !*folder || folder[strlen(folder) - 1] == '/' ? "" : "/");
}

/// Whether a file is in one of the search folders once links have been followed.
static bool is_in_search_folders(lua_State *L, const char *path) {
    char file[PATH_MAX], folder[PATH_MAX];
    if (!realpath(path, file)) return false;
    for (size_t i = 0; i <= script_of(L)->def->includes.count; i++) {
        const char *given = push_search_folder(L, i);
        size_t length = realpath(*given ? given : ".", folder) ? strlen(folder) : 0;
        lua_pop(L, 1);
        if (length && strncmp(file, folder, length) == 0 && (length == 1 || file[length] == '/')) return true;
    }
    return false;
}

static const char *find_module(lua_State *L, const char *name) {
    const char *relative = luaL_gsub(L, name, ".", "/");
    rbl_error error;
    rbl_fail(&error, RBL_BAD_INPUT, "no module '%.200s' (see --include); tried", name);
    for (size_t i = 0; i <= script_of(L)->def->includes.count; i++, lua_pop(L, 2)) {
        const char *path = lua_pushfstring(L, "%s%s.lua", push_search_folder(L, i), relative);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            if (is_in_search_folders(L, path)) return path;
            raise_bad_input(L, "%s is a link that leads out of the scene's and the --include folders", path);
        }
        rbl_fail(&error, RBL_BAD_INPUT, "%s%s %s", error.message, i ? "," : "", path);
    }
    refuse_unsent(L, error.message);
    raise_error(L, &error);
}

static int call_require(lua_State *L) {
    const char *name = read_string(L, 1, "the name");
    size_t length = strlen(name), suffix = strlen(".lua");
    if (!is_module_name(name) || (length > suffix && strcmp(name + length - suffix, ".lua") == 0))
        raise_wrong_value(L, 1, "the name", "a plain module name, like \"walls\" or \"lib.walls\"");
    const char *key = luaL_gsub(L, name, "/", ".");
    // The store itself stands for a module that has not finished loading.
    int modules = store_push(L, STORE_MODULES);
    if (lua_getfield(L, modules, key) != LUA_TNIL) {
        if (!lua_rawequal(L, -1, modules)) return 1;
        raise_bad_input(L, "'%s' requires itself, or failed when it was first required", name);
    }
    files_load(L, find_module(L, name));
    lua_pushvalue(L, modules);
    lua_setfield(L, modules, key);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1)) lua_pushboolean(L, true);
    lua_pushvalue(L, -1);
    lua_setfield(L, modules, key);
    return 1;
}

const binding module_calls[] = {
    {"require", call_require, .summary = "Loads a Lua file beside the scene or in an --include folder, once.",
     .takes = "name: string", .gives = "unknown"},
    {0},
};
