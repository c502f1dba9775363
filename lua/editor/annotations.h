/// One call or one table of options as LuaCATS. Each of our types is in the namespace `rubble`.
#pragma once

#include <stdio.h>

#include "lua/bindings/binding.h"

/// `"a"|"b"`, from a list that ends with NULL.
void annotate_choices(FILE *stream, const char *const *choices);

/// A field's type, written like a binding's `gives`.
const char *annotation_type(const option *field);

typedef struct {
    char text[64];
} range_text;

/// A field's range as a sentence with a space before it, or else nothing.
range_text annotation_range(const option *field);

/// In a list such as a binding's `takes`: the argument after the one that starts here, or the end of the
/// text.
const char *annotation_next_argument(const char *text);

void annotate_option(FILE *stream, const option *field, const char *class_name, bool is_optional);

/// The class `rubble.fields.NAME`, after those of its nested tables. `parent` is a class to extend, or NULL.
void annotate_options(FILE *stream, const char *name, const option *options, const char *parent);

/// A function that is called as `prefix` and its name. `fields` is the name given to annotate_options.
void annotate_call(FILE *stream, const char *prefix, const binding *call, const char *fields);

/// Says that the table that follows can itself be called.
void annotate_callable(FILE *stream, const binding *call);
