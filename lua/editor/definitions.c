#include "lua/editor/definitions.h"

#include <ctype.h>
#include <string.h>

#include "lua/bindings/handles.h"
#include "lua/editor/annotations.h"
#include "lua/editor/event_summaries.h"

extern const char embedded_lua_editor_types_lua[];

enum { NAME_SIZE = 64 };

static bool print_materials(FILE *stream, rbl_error *error) {
    rbl_world_def def = rbl_world_def_default();
    rbl_world *world = rbl_world_create(&def, error);
    if (!world) return false;
    fputs("\n---The name of a built-in material, or of one of the scene's own.\n---@alias rubble.Material ",
          stream);
    for (rbl_material_id id = {1}; rbl_world_material(world, id); id.index++)
        fprintf(stream, "\"%s\"|", rbl_world_material(world, id)->name);
    fputs("string\n", stream);
    rbl_world_destroy(world);
    return true;
}

static void print_names(FILE *stream, const char *alias, const char *const *names) {
    fprintf(stream, "\n---@alias rubble.%s ", alias);
    annotate_choices(stream, names);
    fputc('\n', stream);
}

static void print_stats(FILE *stream) {
    fputs("\n---@class rubble.Stats\n", stream);
    for (const rbl_stat *stat = rbl_stat_table; stat->name; stat++)
        fprintf(stream, "---@field %s %s%s\n", stat->name, stat->is_count ? "integer" : "number",
                stat->is_show ? " # It depends on the preset." : "");
}

static void print_settings(FILE *stream, const char *class_name, bool are_optional) {
    fprintf(stream, "\n---@class rubble.%s\n", class_name);
    for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++) {
        option field = option_of_setting(setting);
        annotate_option(stream, &field, class_name, are_optional);
    }
}

static const char *event_field_type(const rbl_field *field) {
    // The log has the number of a grid, a constraint or a lattice, and a scene gets its handle.
    if (strcmp(field->name, "grid") == 0) return "rubble.Grid";
    if (strcmp(field->name, "constraint") == 0) return "rubble.Constraint";
    if (strcmp(field->name, "lattice") == 0) return "rubble.Lattice";
    switch (field->type) {
    case RBL_FIELD_PART: return "rubble.Part";
    case RBL_FIELD_CHOICE: return "string";
    case RBL_FIELD_FLAG: return "boolean";
    case RBL_FIELD_COUNT: return "integer";
    case RBL_FIELD_NUMBER: return "number";
    case RBL_FIELD_VECTOR: return "rubble.Vector";
    default: return "any";
    }
}

static void print_event_field(FILE *stream, const rbl_field *field) {
    fprintf(stream, "---@field %s%s ", field->name, field->is_optional ? "?" : "");
    if (field->choices)
        annotate_choices(stream, field->choices);
    else
        fputs(event_field_type(field), stream);
    fputc('\n', stream);
}

static void print_events(FILE *stream) {
    print_names(stream, "EventType", rbl_event_names);
    for (int type = 0; rbl_event_names[type]; type++) {
        const char *name = rbl_event_names[type];
        fprintf(stream,
                "\n---%s\n---@class rubble.events.%s\n---@field type \"%s\"\n---@field time number\n"
                "---@field sounds string[]\n",
                event_summary((rbl_event_type)type), name, name);
        for (const rbl_field *field = rbl_event_fields((rbl_event_type)type); field->name; field++)
            print_event_field(stream, field);
    }
    fputs("\n---@alias rubble.Event\n", stream);
    for (const char *const *name = rbl_event_names; *name; name++)
        fprintf(stream, "---| rubble.events.%s\n", *name);
}

static void print_functions(FILE *stream, const binding *calls) {
    for (const binding *call = calls; call->name; call++) {
        if (call->options)
            annotate_options(stream, call->name, call->options,
                             call == preset_calls ? "rubble.SomeSettings" : NULL);
        annotate_call(stream, "", call, call->name);
    }
}

static bool are_global(const binding *calls) {
    for (const binding *const *each = global_calls; *each; each++)
        if (*each == calls) return true;
    return false;
}

/// A method that is a global function too shares its class of fields.
static void print_methods(FILE *stream, const char *class_name, const binding *calls) {
    char prefix[NAME_SIZE], fields[2 * NAME_SIZE];
    snprintf(prefix, sizeof prefix, "%s:", class_name);
    for (const binding *call = calls; call->name; call++) {
        snprintf(fields, sizeof fields, "%s.%s", class_name, call->name);
        if (call->options && !are_global(calls)) annotate_options(stream, fields, call->options, NULL);
        annotate_call(stream, prefix, call, are_global(calls) ? call->name : fields);
    }
}

static void print_class(FILE *stream, const char *name, const binding *const *methods) {
    fprintf(stream, "\n---@class rubble.%s\nlocal %s = {}\n", name, name);
    for (; *methods; methods++) print_methods(stream, name, *methods);
}

static void print_handles(FILE *stream) {
    const char *kind_name;
    const binding *const *methods;
    for (int kind = 0; (methods = handle_methods(kind, &kind_name)); kind++) {
        char name[NAME_SIZE / 2];
        snprintf(name, sizeof name, "%c%.*s", toupper((unsigned char)*kind_name),
                 (int)strcspn(kind_name + 1, " "), kind_name + 1);
        print_class(stream, name, methods);
    }
}

bool definitions_print(FILE *stream, rbl_error *error) {
    fputs(embedded_lua_editor_types_lua, stream);
    if (!print_materials(stream, error)) return false;
    print_names(stream, "Joint", rbl_joint_names);
    print_names(stream, "Kind", rbl_kind_names);
    print_names(stream, "State", rbl_part_state_names);
    print_stats(stream);
    print_settings(stream, "SomeSettings", true);
    print_settings(stream, "Settings", false);
    fputs("---@field name string # Of the preset.\n", stream);
    print_events(stream);

    print_methods(stream, "Vector", vector_methods);
    print_handles(stream);
    print_functions(stream, vector_calls);
    for (const binding *const *calls = global_calls; *calls; calls++) print_functions(stream, *calls);
    fputs("\n---@class rubble.Expect\n", stream);
    annotate_callable(stream, expect_calls);
    fputs("expect = {}\n", stream);
    print_functions(stream, expect_calls + 1);
    return true;
}
