#include "lua/editor/annotations.h"

#include <ctype.h>
#include <string.h>

enum { NAME_SIZE = 128 };

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/// What some words of a type stand for in its place. Each may be NULL.
typedef struct {
    const char *fields; ///< The class of Fields.
    const char *event;  ///< The one type that EventType and Event are narrowed to.
} meanings;

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

static void print_word(FILE *stream, const char *word, size_t length, meanings given) {
    if (given.fields && is_word(word, length, "Fields"))
        fprintf(stream, "rubble.fields.%s", given.fields);
    else if (given.event && is_word(word, length, "EventType"))
        fprintf(stream, "\"%s\"", given.event);
    else if (given.event && is_word(word, length, "Event"))
        fprintf(stream, "rubble.events.%s", given.event);
    else // A lone capital is a generic type.
        fprintf(stream, "%s%.*s", length > 1 && isupper((unsigned char)*word) ? "rubble." : "", (int)length,
                word);
}

static void print_span(FILE *stream, const char *text, const char *end, meanings given) {
    while (text < end) {
        size_t length = strspn(text, WORD_LETTERS);
        print_word(stream, text, length ? length : 1, given);
        text += length ? length : 1;
    }
}

static void print_type(FILE *stream, const char *type, meanings given) {
    print_span(stream, type, type + strlen(type), given);
}

void annotate_choices(FILE *stream, const char *const *choices) {
    for (const char *const *each = choices; *each; each++)
        fprintf(stream, "%s\"%s\"", each == choices ? "" : "|", *each);
}

const char *annotation_type(const option *field) {
    switch (field->type) {
    case OPTION_BOOLEAN: return "boolean";
    case OPTION_FLOAT:
    case OPTION_DOUBLE: return "number";
    case OPTION_COUNT:
    case OPTION_SEED: return "integer";
    case OPTION_TEXT:
    case OPTION_CHOICE: return "string";
    case OPTION_TEXTS: return "string|string[]";
    case OPTION_PAIR: return "number[]";
    case OPTION_VECTOR:
    case OPTION_INDICES:
    case OPTION_ROTATION: return "Triple";
    case OPTION_COLOR: return "Color";
    case OPTION_MATERIAL: return "Material";
    case OPTION_VALUE: break;
    }
    return field->accepts ? field->accepts : "any";
}

range_text annotation_range(const option *field) {
    range_text range = {""};
    if (field->positive && field->min == 0)
        snprintf(range.text, sizeof range.text, " Above 0.");
    else if (isinf(field->max))
        snprintf(range.text, sizeof range.text, " %.10g or more.", field->min);
    else if (field->min != 0 || field->max != 0)
        snprintf(range.text, sizeof range.text, " From %.10g to %.10g.", field->min, field->max);
    return range;
}

void annotate_option(FILE *stream, const option *field, const char *class_name, bool is_optional) {
    char nested[NAME_SIZE];
    snprintf(nested, sizeof nested, "%s.%s", class_name, field->name);
    fprintf(stream, "---@field %s%s ", field->name, is_optional ? "?" : "");
    if (field->choices)
        annotate_choices(stream, field->choices);
    else
        print_type(stream, annotation_type(field), (meanings){.fields = nested});
    fprintf(stream, " # %s%s\n", field->summary, annotation_range(field).text);
}

void annotate_options(FILE *stream, const char *name, const option *options, const char *parent) {
    const option *first = options->name ? options : options->more;
    for (const option *field = first; field; field = option_following(field)) {
        if (!field->fields) continue;
        char nested[NAME_SIZE];
        snprintf(nested, sizeof nested, "%s.%s", name, field->name);
        annotate_options(stream, nested, field->fields, NULL);
    }
    fprintf(stream, "\n---@class (exact) rubble.fields.%s%s%s\n", name, parent ? ": " : "",
            parent ? parent : "");
    for (const option *field = first; field; field = option_following(field))
        annotate_option(stream, field, name, !field->required);
}

/// The comma after the argument that starts here, or the end of the text.
static const char *argument_end(const char *text) {
    for (int depth = 0; *text && (depth || *text != ','); text++)
        depth += (strchr("({[<", *text) != NULL) - (strchr(")}]>", *text) != NULL);
    return text;
}

const char *annotation_next_argument(const char *text) {
    text = argument_end(text);
    return text + strspn(text, ", ");
}

static void print_overload(FILE *stream, const char *takes, const char *gives, const char *event) {
    fputs("---@overload fun(", stream);
    print_type(stream, takes, (meanings){.event = event});
    fputs(gives ? "): " : ")", stream);
    if (gives) print_type(stream, gives, (meanings){.event = event});
    fputc('\n', stream);
}

void annotate_callable(FILE *stream, const binding *call) {
    fprintf(stream, "---%s\n", call->summary);
    print_overload(stream, call->takes, call->gives, NULL);
}

static bool needs_fields(const option *options) {
    for (const option *field = options; field; field = option_following(field))
        if (field->required) return true;
    return false;
}

void annotate_call(FILE *stream, const char *prefix, const binding *call, const char *fields) {
    const char *takes = call->takes ? call->takes : "";
    if (call->options && !call->takes)
        takes = needs_fields(call->options) ? "fields: Fields" : "fields?: Fields";
    fprintf(stream, "\n---%s\n", call->summary);
    if (call->gives && strcmp(call->gives, "T") == 0) fputs("---@generic T\n", stream);
    for (const char *each = takes; *each; each = annotation_next_argument(each)) {
        size_t name_length = strcspn(each, ":");
        fprintf(stream, "---@param %.*s", (int)name_length, each);
        print_span(stream, each + name_length + 1, argument_end(each), (meanings){.fields = fields});
        fputc('\n', stream);
    }
    if (call->gives) {
        fputs("---@return ", stream);
        print_type(stream, call->gives, (meanings){0});
        fputc('\n', stream);
    }
    for (const char *const *event = rbl_event_names; *event && strstr(takes, "EventType"); event++)
        print_overload(stream, takes, call->gives, *event);
    fprintf(stream, "function %s%s(", prefix, call->name);
    for (const char *each = takes; *each; each = annotation_next_argument(each))
        fprintf(stream, "%s%.*s", each == takes ? "" : ", ", (int)strcspn(each, "?:"), each);
    fputs(") end\n", stream);
}
