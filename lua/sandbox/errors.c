#include "lua/sandbox/errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lua/bindings/binding.h"
#include "lua/sandbox/text.h"

enum { LONGEST_QUOTE = 60, MOST_ITEMS_SHOWN = 6, DEEPEST_SHOWN = 2 };

/// Reaching a frame takes time in proportion to its depth, and a stack that has overflowed is very deep.
enum { DEEPEST_FRAME = 200 };

/// The script's own copy of the name of the file that a chunk came from, or NULL if it is not the user's.
static const char *user_file(const script *self, const char *source) {
    if (source[0] != '@') return NULL;
    for (size_t i = 0; i < self->files.count; i++)
        if (strcmp(self->files.items[i], source + 1) == 0) return self->files.items[i];
    return NULL;
}

script_place place_of_caller(lua_State *L) {
    const script *self = script_of(L);
    const char *call = NULL;
    lua_Debug frame;
    for (int level = 0; level < DEEPEST_FRAME && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Slf", &frame);
        const binding *called = binding_at(L, -1);
        lua_pop(L, 1);
        if (called) call = called->name;
        const char *file = user_file(self, frame.source);
        if (file) return (script_place){file, (uint32_t)frame.currentline, call};
    }
    script_place place = self->running;
    if (call) place.call = call;
    return place;
}

void place_prefix(script_place place, rbl_error *error) {
    if (place.call) rbl_fail(error, error->status, "%s: %s", place.call, error->message);
    if (place.line)
        rbl_fail(error, error->status, "%s:%u: %s", place.file, place.line, error->message);
    else
        rbl_fail(error, error->status, "%s: %s", place.file, error->message);
}

void raise_error(lua_State *L, const rbl_error *error) {
    rbl_error placed = *error, *fatal = &script_of(L)->limits.fatal;
    luaL_checkstack(L, 4, NULL);
    place_prefix(place_of_caller(L), &placed);
    if (placed.status != RBL_BAD_INPUT && fatal->status == RBL_OK) *fatal = placed;
    lua_pushstring(L, placed.message);
    lua_error(L);
    abort();
}

void raise_bad_input(lua_State *L, const char *format, ...) {
    rbl_error error = {.status = RBL_BAD_INPUT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    raise_error(L, &error);
}

void raise_over_limit(lua_State *L, const char *format, ...) {
    rbl_error error = {.status = RBL_OVER_LIMIT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    raise_error(L, &error);
}

void raise_unknown(lua_State *L, const char *what, const rbl_suggestion *suggestion) {
    rbl_error error;
    rbl_fail_unknown(&error, what, suggestion);
    raise_error(L, &error);
}

void suggest_keys(lua_State *L, int table, rbl_suggestion *suggestion) {
    table = lua_absindex(L, table);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING) rbl_suggestion_offer(suggestion, lua_tostring(L, -2));
}

void raise_unknown_key(lua_State *L, const char *what, const char *typed, int table) {
    rbl_suggestion suggestion = {.typed = typed};
    suggest_keys(L, table, &suggestion);
    raise_unknown(L, what, &suggestion);
}

static const char *describe(lua_State *L, int index, int depth);

static void describe_table(lua_State *L, int index, int depth) {
    lua_Integer length = (lua_Integer)lua_rawlen(L, index);
    if (length == 0 || depth == DEEPEST_SHOWN) {
        lua_pushnil(L);
        bool is_empty = !lua_next(L, index);
        if (!is_empty) lua_pop(L, 2);
        lua_pushstring(L, is_empty ? "{}" : length ? "{...}" : "a table of named fields");
        return;
    }
    lua_pushliteral(L, "{");
    for (lua_Integer i = 1; i <= length && i <= MOST_ITEMS_SHOWN; i++) {
        lua_rawgeti(L, index, i);
        describe(L, lua_gettop(L), depth + 1);
        lua_remove(L, -2);
        lua_pushstring(L, i == length ? "}" : i == MOST_ITEMS_SHOWN ? ", ...}" : ", ");
        lua_concat(L, 3);
    }
}

static const char *describe(lua_State *L, int index, int depth) {
    luaL_checkstack(L, 8, NULL);
    switch (lua_type(L, index)) {
    case LUA_TNONE: return lua_pushliteral(L, "nothing");
    case LUA_TFUNCTION: return lua_pushliteral(L, "a function");
    case LUA_TTHREAD: return lua_pushliteral(L, "a coroutine");
    case LUA_TTABLE: describe_table(L, index, depth); return lua_tostring(L, -1);
    case LUA_TSTRING: {
        char quote[LONGEST_QUOTE + sizeof "\"...\""];
        const char *more = lua_rawlen(L, index) > LONGEST_QUOTE ? "..." : "";
        snprintf(quote, sizeof quote, "\"%.*s%s\"", LONGEST_QUOTE, lua_tostring(L, index), more);
        return lua_pushstring(L, quote);
    }
    default: return text_push(L, index, NULL);
    }
}

const char *describe_value(lua_State *L, int index) { return describe(L, lua_absindex(L, index), 0); }

void raise_wrong_value(lua_State *L, int index, const char *name, const char *wanted) {
    const char *kind = lua_type(L, index) == LUA_TSTRING ? "the string " : "";
    raise_bad_input(L, "%s must be %s, got %s%s", name, wanted, kind, describe_value(L, index));
}

/// If a message starts with the name of a user's file, pushes it with that name in full, which Lua cuts to
/// its last LUA_IDSIZE bytes.
static bool push_if_placed(lua_State *L, const char *message) {
    const script *self = script_of(L);
    const size_t dots = strlen("..."), tail = LUA_IDSIZE - 1 - dots;
    for (size_t i = 0; i < self->files.count; i++) {
        const char *file = self->files.items[i], *rest = NULL;
        size_t length = strlen(file);
        if (strncmp(message, file, length) == 0)
            rest = message + length;
        else if (length > tail && strncmp(message, "...", dots) == 0 &&
                 strncmp(message + dots, file + length - tail, tail) == 0)
            rest = message + dots + tail;
        if (rest && *rest == ':') {
            lua_pushfstring(L, "%s%s", file, rest);
            return true;
        }
    }
    return false;
}

int errors_explain(lua_State *L) {
    if (script_of(L)->limits.fatal.status != RBL_OK) return 1;
    bool has_text = lua_isstring(L, 1) || luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL;
    const char *message =
        has_text ? text_push(L, 1, NULL) : lua_pushfstring(L, "error raised with %s", describe_value(L, 1));
    if (push_if_placed(L, message)) return 1;
    rbl_error error;
    rbl_fail(&error, RBL_BAD_INPUT, "%s", message);
    place_prefix(place_of_caller(L), &error);
    lua_pushstring(L, error.message);
    return 1;
}
