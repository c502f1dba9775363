/// Option tables. One describes a call's fields, and drives their parsing, their errors and "did you mean".
#pragma once

#include <stddef.h>

#include "lua/sandbox/state.h"

/// What a field holds, and the C type that it is read into.
typedef enum {
    OPTION_BOOLEAN,  ///< bool
    OPTION_FLOAT,    ///< float
    OPTION_DOUBLE,   ///< double
    OPTION_COUNT,    ///< uint32_t
    OPTION_SEED,     ///< uint64_t
    OPTION_TEXT,     ///< const char *
    OPTION_TEXTS,    ///< script_strings, from a list or one string.
    OPTION_CHOICE,   ///< An enum: the index in `choices`.
    OPTION_PAIR,     ///< double[2]
    OPTION_VECTOR,   ///< rbl_vec3
    OPTION_INDICES,  ///< int32_t[3]
    OPTION_ROTATION, ///< rbl_quat, from degrees.
    OPTION_COLOR,    ///< rbl_color, from {r, g, b} or "#rrggbb".
    OPTION_MATERIAL, ///< rbl_material_id, from its name.
    OPTION_VALUE,    ///< int: the stack index of a value that the call reads itself.
} option_type;

typedef struct option option;

/// A table of them ends with a NULL name.
struct option {
    const char *name;
    const char *summary; ///< Sentences, for editors and the manual. The last may be "Default WHAT."
    option_type type;
    size_t stored_at;  ///< IN(request, member), or 0 for a field that is only checked.
    size_t flagged_at; ///< IN(request, a bool to set when the field is given), or 0.
    bool required;
    bool positive;   ///< Each number in it must be above 0.
    double min, max; ///< Of each number in it, unless both are 0.
    const char *const *choices;
    const char *accepts;  ///< For editors: an OPTION_VALUE's type, written like a binding's `gives`.
    const option *fields; ///< The nested table that the word Fields stands for in `accepts`.
    const option *more;   ///< On the last entry: a table of further fields of the same request.
};

#define IN(type, member) (offsetof(type, member) + 1)

/// The next field, stepping over the end of a table to the one that it continues in. NULL after the last.
static inline const option *option_following(const option *field) {
    field++;
    return field->name ? field : field->more;
}

/// A setting as a field whose request is an rbl_settings.
option option_of_setting(const rbl_setting *setting);

/// Reads the fields that a table gives into `request`, and leaves the others as they are. `within` names a
/// nested table in errors, or is NULL. What it pushes keeps the request's pointers alive.
void options_read(lua_State *L, int table, const option *options, const char *within, void *request);

/// Reads one value, such as an argument, the way it would a field.
void option_read(lua_State *L, int index, const option *field, void *value);

/// Each raises an error that names the value `name` unless it is of the type.
double read_number(lua_State *L, int index, const char *name); ///< Finite.
const char *read_string(lua_State *L, int index, const char *name);
rbl_vec3 read_vector(lua_State *L, int index, const char *name);
void read_indices(lua_State *L, int index, const char *name, int32_t indices[3]);

/// The length of a list that has no holes and no other keys. `wanted` describes the list in an error.
size_t read_list(lua_State *L, int index, const char *name, const char *wanted);

/// Whether a value is a list of just `count` numbers, which it then stores. They may be NaN or infinite.
bool to_numbers(lua_State *L, int index, int count, double *numbers);

/// A copy that lasts as long as the script.
script_strings keep_strings(lua_State *L, script_strings strings);
