#include "lua/bindings/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lua/sandbox/errors.h"

enum { MOST_OPTIONS = 64, NAME_SIZE = 128, COLOR_DIGITS = 6 };

/// Far beyond any value that makes sense, and small enough that its square is still a float.
#define LARGEST_NUMBER 1e18

/// How far from 0 an index may be.
static const double FARTHEST_INDEX = 1e9;

static bool is_usable(double number) { return fabs(number) <= LARGEST_NUMBER; }

double read_number(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TNUMBER) raise_wrong_value(L, index, name, "a number");
    double number = lua_tonumber(L, index);
    if (!isfinite(number)) raise_wrong_value(L, index, name, "a finite number");
    return number;
}

const char *read_string(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TSTRING) raise_wrong_value(L, index, name, "a string");
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) raise_bad_input(L, "%s must not hold a zero byte", name);
    return text;
}

bool to_numbers(lua_State *L, int index, int count, double *numbers) {
    if (!lua_istable(L, index) || lua_rawlen(L, index) != (size_t)count) return false;
    for (int i = 0; i < count; i++) {
        bool is_number = lua_rawgeti(L, index, i + 1) == LUA_TNUMBER;
        numbers[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
        if (!is_number) return false;
    }
    return true;
}

size_t read_list(lua_State *L, int index, const char *name, const char *wanted) {
    if (!lua_istable(L, index)) raise_wrong_value(L, index, name, wanted);
    index = lua_absindex(L, index);
    size_t length = lua_rawlen(L, index), keys = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) keys++;
    if (keys != length) raise_bad_input(L, "%s must be %s, with no holes or named fields", name, wanted);
    return length;
}

/// Checks one of the numbers of the value at `index`.
static double check_range(lua_State *L, int index, const option *field, double number) {
    bool is_bounded = field->min != 0 || field->max != 0;
    char wanted[NAME_SIZE];
    if (!isfinite(number))
        snprintf(wanted, sizeof wanted, "finite");
    else if (field->positive && !((float)fmin(number, 1) > 0))
        snprintf(wanted, sizeof wanted, "above 0");
    else if (is_bounded && isinf(field->max) && number < field->min)
        snprintf(wanted, sizeof wanted, "%.10g or more", field->min);
    else if (is_bounded && field->positive && field->min == 0 && number > field->max)
        snprintf(wanted, sizeof wanted, "at most %.10g", field->max);
    else if (is_bounded && (number < field->min || number > field->max))
        snprintf(wanted, sizeof wanted, "from %.10g to %.10g", field->min, field->max);
    else if (!is_usable(number))
        snprintf(wanted, sizeof wanted, "from %g to %g", -LARGEST_NUMBER, LARGEST_NUMBER);
    else
        return number;
    raise_wrong_value(L, index, field->name, wanted);
}

static double read_bounded(lua_State *L, int index, const option *field) {
    return check_range(L, index, field, read_number(L, index, field->name));
}

static void read_numbers(lua_State *L, int index, const option *field, int count, double *numbers) {
    if (!to_numbers(L, index, count, numbers))
        raise_wrong_value(L, index, field->name,
                          count == 2 ? "a list of two numbers" : "a list of three numbers, {x, y, z}");
    for (int i = 0; i < count; i++) check_range(L, index, field, numbers[i]);
}

static rbl_vec3 read_bounded_vector(lua_State *L, int index, const option *field) {
    double v[3];
    read_numbers(L, index, field, 3, v);
    return rbl_vec((float)v[0], (float)v[1], (float)v[2]);
}

rbl_vec3 read_vector(lua_State *L, int index, const char *name) {
    return read_bounded_vector(L, index, &(option){.name = name});
}

void read_indices(lua_State *L, int index, const char *name, int32_t indices[3]) {
    double numbers[3];
    bool are_numbers = to_numbers(L, index, 3, numbers);
    for (int axis = 0; axis < 3; axis++) {
        if (!are_numbers || !(fabs(numbers[axis]) <= FARTHEST_INDEX) || numbers[axis] != floor(numbers[axis]))
            raise_wrong_value(L, index, name, "{x, y, z}, in whole voxels");
        indices[axis] = (int32_t)numbers[axis];
    }
}

static uint64_t read_whole(lua_State *L, int index, const option *field, lua_Integer largest) {
    read_number(L, index, field->name);
    int is_whole;
    lua_Integer whole = lua_tointegerx(L, index, &is_whole);
    if (field->type == OPTION_COUNT) read_bounded(L, index, field);
    if (!is_whole || whole < 0) raise_wrong_value(L, index, field->name, "a whole number, 0 or more");
    if (whole > largest) raise_wrong_value(L, index, field->name, lua_pushfstring(L, "at most %I", largest));
    return (uint64_t)whole;
}

static script_strings read_strings(lua_State *L, int index, const char *name) {
    bool is_one = lua_type(L, index) == LUA_TSTRING;
    size_t count = is_one ? 1 : read_list(L, index, name, "a string or a list of strings");
    const char **items = push_scratch(L, count, sizeof *items);
    if (is_one) items[0] = read_string(L, index, name);
    for (size_t i = 0; !is_one && i < count; i++) {
        if (lua_rawgeti(L, index, (lua_Integer)i + 1) != LUA_TSTRING)
            raise_wrong_value(L, index, name, "a list of strings");
        // The table's own string would not do: an __index of the scene's could yet replace it.
        items[i] = keep_text(L, read_string(L, -1, name));
        lua_pop(L, 1);
    }
    return (script_strings){items, count};
}

script_strings keep_strings(lua_State *L, script_strings strings) {
    const char **items = keep_bytes(L, strings.items, strings.count * sizeof *items);
    for (size_t i = 0; i < strings.count; i++) items[i] = keep_text(L, items[i]);
    return (script_strings){items, strings.count};
}

static rbl_color read_color(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) == LUA_TSTRING) {
        const char *text = lua_tostring(L, index);
        if (lua_rawlen(L, index) == 1 + COLOR_DIGITS && text[0] == '#' &&
            strspn(text + 1, "0123456789abcdefABCDEF") == COLOR_DIGITS)
            return (rbl_color)strtoul(text + 1, NULL, 16);
    }
    double channels[3];
    bool is_color = to_numbers(L, index, 3, channels);
    rbl_color color = 0;
    for (int i = 0; i < 3; i++) {
        if (!is_color || !(channels[i] >= 0 && channels[i] <= 1))
            raise_wrong_value(L, index, name, "{r, g, b}, each from 0 to 1, or \"#rrggbb\"");
        color = color << 8 | (rbl_color)floor(channels[i] * UINT8_MAX + 0.5);
    }
    return color;
}

static int read_choice(lua_State *L, int index, const option *field) {
    rbl_error error;
    int choice = rbl_choose(field->choices, field->name, read_string(L, index, field->name), &error);
    if (choice < 0) raise_error(L, &error);
    return choice;
}

static rbl_material_id read_material(lua_State *L, int index, const char *name) {
    rbl_error error;
    rbl_material_id id = rbl_world_find_material(script_of(L)->world, read_string(L, index, name), &error);
    if (!id.index) raise_error(L, &error);
    return id;
}

static bool read_boolean(lua_State *L, int index, const char *name) {
    if (!lua_isboolean(L, index)) raise_wrong_value(L, index, name, "true or false");
    return lua_toboolean(L, index);
}

void option_read(lua_State *L, int index, const option *field, void *value) {
    index = lua_absindex(L, index);
    const char *name = field->name;
    switch (field->type) {
    case OPTION_BOOLEAN: *(bool *)value = read_boolean(L, index, name); break;
    case OPTION_FLOAT: *(float *)value = (float)read_bounded(L, index, field); break;
    case OPTION_DOUBLE: *(double *)value = read_bounded(L, index, field); break;
    case OPTION_COUNT: *(uint32_t *)value = (uint32_t)read_whole(L, index, field, UINT32_MAX); break;
    case OPTION_SEED: *(uint64_t *)value = read_whole(L, index, field, LUA_MAXINTEGER); break;
    case OPTION_TEXT: *(const char **)value = read_string(L, index, name); break;
    case OPTION_TEXTS: *(script_strings *)value = read_strings(L, index, name); break;
    case OPTION_CHOICE: *(int *)value = read_choice(L, index, field); break;
    case OPTION_PAIR: read_numbers(L, index, field, 2, value); break;
    case OPTION_VECTOR: *(rbl_vec3 *)value = read_bounded_vector(L, index, field); break;
    case OPTION_INDICES: read_indices(L, index, name, value); break;
    case OPTION_ROTATION: *(rbl_quat *)value = rbl_quat_from_degrees(read_vector(L, index, name)); break;
    case OPTION_COLOR: *(rbl_color *)value = read_color(L, index, name); break;
    case OPTION_MATERIAL: *(rbl_material_id *)value = read_material(L, index, name); break;
    case OPTION_VALUE: *(int *)value = index; break;
    }
}

option option_of_setting(const rbl_setting *setting) {
    static const option_type types[] = {
        [RBL_SETTING_CHOICE] = OPTION_CHOICE,
        [RBL_SETTING_COUNT] = OPTION_COUNT,
        [RBL_SETTING_NUMBER] = OPTION_FLOAT,
        [RBL_SETTING_SWITCH] = OPTION_BOOLEAN,
    };
    return (option){setting->name,       setting->summary,    types[setting->type],       setting->offset + 1,
                    .min = setting->min, .max = setting->max, .choices = setting->choices};
}

static _Noreturn void raise_about_field(lua_State *L, const char *within, rbl_error *error) {
    if (within) rbl_fail(error, RBL_BAD_INPUT, "%s: %s", within, error->message);
    raise_error(L, error);
}

static _Noreturn void raise_unknown_field(lua_State *L, const option *options, const char *within,
                                          const char *typed) {
    rbl_suggestion suggestion = {.typed = typed};
    for (const option *field = options; field; field = option_following(field))
        rbl_suggestion_offer(&suggestion, field->name);
    rbl_error error;
    rbl_fail_unknown(&error, "field", &suggestion);
    for (const option *field = options; field && !suggestion.nearest; field = option_following(field))
        rbl_fail(&error, RBL_BAD_INPUT, "%s%s%s%s", error.message, field == options ? " (use " : ", ",
                 field->name, option_following(field) ? "" : ")");
    raise_about_field(L, within, &error);
}

/// Pushes each value of the table, and notes its stack index in `slots`, by the position of its option.
/// Of several unknown fields it reports the first in byte order.
static void push_fields(lua_State *L, int table, const option *options, const char *within, int *slots) {
    const char *unknown = NULL;
    bool has_unnamed = false;
    for (lua_pushnil(L); lua_next(L, table);) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
        const option *field = key && strlen(key) == lua_rawlen(L, -2) ? options : NULL;
        int position = 0;
        for (; field && (field->name[0] != key[0] || strcmp(field->name, key) != 0); position++)
            field = option_following(field);
        if (field) {
            lua_insert(L, -2);
            slots[position] = lua_gettop(L) - 1;
            continue;
        }
        has_unnamed |= !key;
        if (key && (!unknown || strcmp(key, unknown) < 0)) unknown = key;
        lua_pop(L, 1);
    }
    if (unknown) raise_unknown_field(L, options, within, unknown);
    if (!has_unnamed) return;
    rbl_error error;
    rbl_fail(&error, RBL_BAD_INPUT, "every value needs a field name, as in { %s = ... }", options->name);
    raise_about_field(L, within, &error);
}

/// Pushes what a table inherits through __index, as push_fields does.
static void push_inherited(lua_State *L, int table, const option *options, int *slots) {
    for (const option *field = options; field; field = option_following(field), slots++)
        if (!*slots && lua_getfield(L, table, field->name) != LUA_TNIL) *slots = lua_gettop(L);
}

static void read_field(lua_State *L, int index, const option *field, const char *within, char *request) {
    option renamed;
    char name[NAME_SIZE];
    if (within) {
        snprintf(name, sizeof name, "%s.%s", within, field->name);
        renamed = *field;
        renamed.name = name;
        field = &renamed;
    }
    max_align_t unused;
    option_read(L, index, field, field->stored_at ? request + field->stored_at - 1 : (void *)&unused);
    if (field->flagged_at) *(bool *)(request + field->flagged_at - 1) = true;
}

void options_read(lua_State *L, int table, const option *options, const char *within, void *request) {
    if (!lua_istable(L, table)) raise_wrong_value(L, table, within, "a table of named fields");
    table = lua_absindex(L, table);
    luaL_checkstack(L, MOST_OPTIONS + LUA_MINSTACK, NULL);
    int slots[MOST_OPTIONS] = {0}, *slot = slots;
    push_fields(L, table, options, within, slots);
    if (lua_getmetatable(L, table)) push_inherited(L, table, options, slots);
    for (const option *field = options; field; field = option_following(field), slot++) {
        if (*slot) {
            read_field(L, *slot, field, within, request);
        } else if (field->required) {
            rbl_error error;
            rbl_fail(&error, RBL_BAD_INPUT, "missing field '%s'", field->name);
            raise_about_field(L, within, &error);
        }
    }
}
