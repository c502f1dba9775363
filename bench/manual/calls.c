/// The tables of calls, fields, events and settings.
#include <ctype.h>
#include <string.h>

#include "bench/manual/language.h"
#include "lua/bindings/handles.h"
#include "lua/editor/annotations.h"
#include "lua/editor/event_summaries.h"

/// A summary's last sentence starts with this if it gives the default.
static const char DEFAULT[] = " Default ";

/// Each of `names` between `before` and `after`, with commas between them.
static const char *join_wrapped(pool *memory, const text_list *names, const char *before, const char *after) {
    if (!names->count) return "";
    const char *joined = text_join(memory, names, pool_format(memory, "%s, %s", after, before));
    return pool_format(memory, "%s%s%s", before, joined, after);
}

/// The names in "a: number, b?: string", which may end at a closing brace.
static text_list names_in(pool *memory, const char *arguments) {
    text_list names = {0};
    for (const char *each = arguments; *each; each = annotation_next_argument(each))
        list_add(memory, &names, pool_format(memory, "%.*s", (int)strcspn(each, "?:"), each));
    return names;
}

/// A LuaCATS type in a reader's words: "boolean|Fields" is "boolean or table".
static const char *plain_type(pool *memory, const char *type) {
    static const char *const words[][2] = {
        {"|", " or "},       {"?", " or nil"},      {"(", ""},           {")", ""},
        {"Fields", "table"}, {"Triple", "vector"},  {"PartRef", "part"}, {"State", "string"},
        {"Kind", "string"},  {"Settings", "table"}, {"Stats", "table"},  {"unknown", "any"},
        {"T", "any"},
    };
    if (*type == '{') type = pool_format(memory, "table%s", strrchr(type, '}') + 1);
    if (strchr(type, '<')) return "table";
    const char *plain = "";
    for (size_t length = 1; *type; type += length, length = 1) {
        const char *word = pool_format(memory, "%c", tolower((unsigned char)*type));
        for (size_t i = 0; i < sizeof words / sizeof *words && length == 1; i++) {
            if (strncmp(type, words[i][0], strlen(words[i][0])) != 0) continue;
            word = words[i][1];
            length = strlen(words[i][0]);
        }
        plain = pool_format(memory, "%s%s", plain, word);
    }
    return plain;
}

typedef void call_visitor(manual_table *table, const char *name, const binding *call);

static void visit_list(manual_table *table, const char *prefix, const binding *calls, call_visitor *visit) {
    for (const binding *call = calls; call->name; call++)
        visit(table, pool_format(table->memory, "%s%s", prefix, call->name), call);
}

static void visit_calls(manual_table *table, call_visitor *visit) {
    for (const binding *const *calls = global_calls; *calls; calls++) visit_list(table, "", *calls, visit);
    visit_list(table, "", expect_calls, visit);
    visit_list(table, "", vector_calls, visit);
    visit_list(table, "vector:", vector_methods, visit);
    const char *kind_name;
    const binding *const *methods;
    for (int kind = 0; (methods = handle_methods(kind, &kind_name)); kind++) {
        const char *prefix = pool_format(table->memory, "%.*s:", (int)strcspn(kind_name, " "), kind_name);
        for (; *methods; methods++) visit_list(table, prefix, *methods, visit);
    }
}

static void add_call(manual_table *table, const char *name, const binding *call) {
    pool *memory = table->memory;
    text_list arguments = names_in(memory, call->takes ? call->takes : "");
    manual_add_row(table, name,
                   call->options ? pool_format(memory, "%s{}", name)
                                 : pool_format(memory, "%s(%s)", name, text_join(memory, &arguments, ", ")));
    manual_add_cell(table, call->gives ? plain_type(memory, call->gives) : NULL);
    const char *meaning = call->summary;
    if (call->gives && *call->gives == '{') {
        text_list fields = names_in(memory, call->gives + strlen("{ "));
        meaning = pool_format(memory, "%s Fields: %s.", meaning, join_wrapped(memory, &fields, "`", "`"));
    }
    manual_add_cell(table, meaning);
}

manual_table manual_calls(pool *memory) {
    manual_table table = manual_table_start(memory, "Call,Returns,Meaning");
    visit_calls(&table, add_call);
    return table;
}

static void add_field(manual_table *table, const char *key, const option *field) {
    pool *memory = table->memory;
    manual_add_row(table, key, field->name);
    manual_add_cell(table,
                    field->type == OPTION_ROTATION ? "rotation" : plain_type(memory, annotation_type(field)));

    char *meaning = pool_copy(memory, field->summary), *usual = strstr(meaning, DEFAULT);
    if (usual) {
        *usual = '\0';
        usual += strlen(DEFAULT);
        usual[strlen(usual) - 1] = '\0';
    }
    manual_add_cell(table, field->required ? "required" : usual);

    text_list choices = {0};
    for (const char *const *each = field->choices; each && *each; each++) list_add(memory, &choices, *each);
    if (choices.count)
        meaning = pool_format(memory, "%s One of %s.", meaning, join_wrapped(memory, &choices, "`\"", "\"`"));
    manual_add_cell(table, pool_format(memory, "%s%s", meaning, annotation_range(field).text));
}

/// A nested table's fields are keyed "call/field.name", so that "call.*" does not match them.
static void add_options(manual_table *table, const char *owner, const option *options) {
    for (const option *field = options; field; field = option_following(field)) {
        add_field(table, pool_format(table->memory, "%s.%s", owner, field->name), field);
        if (field->fields)
            add_options(table, pool_format(table->memory, "%s/%s", owner, field->name), field->fields);
    }
}

static void add_fields(manual_table *table, const char *name, const binding *call) {
    add_options(table, name, call->options);
}

static const char FIELD_HEADINGS[] = "Field,Type,Default,Meaning";

manual_table manual_fields(pool *memory) {
    manual_table table = manual_table_start(memory, FIELD_HEADINGS);
    visit_calls(&table, add_fields);
    return table;
}

manual_table manual_settings(pool *memory) {
    manual_table table = manual_table_start(memory, FIELD_HEADINGS);
    table.headings.items[0] = "Setting";
    for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++) {
        option field = option_of_setting(setting);
        add_field(&table, field.name, &field);
    }
    return table;
}

manual_table manual_events(pool *memory) {
    manual_table table = manual_table_start(memory, "Event,When,Fields");
    for (rbl_event_type type = 0; rbl_event_names[type]; type++) {
        text_list fields = {0};
        for (const rbl_field *field = rbl_event_fields(type); field->name; field++)
            list_add(memory, &fields, field->name);
        manual_add_row(&table, rbl_event_names[type], rbl_event_names[type]);
        manual_add_cell(&table, event_summary(type));
        manual_add_cell(&table, join_wrapped(memory, &fields, "`", "`"));
    }
    return table;
}
