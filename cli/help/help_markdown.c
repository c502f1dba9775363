/// The tables of the manual. docs/internals/manual.md says how a page asks for one.
#include "bench/manual/language.h"
#include "cli/arguments.h"
#include "cli/help/help.h"
#include "cli/remote.h"

typedef enum { CALLS, FIELDS, EVENTS, SETTINGS, PRESETS, MATERIALS, COMMANDS, OPTIONS } table_kind;
static const char *const table_names[] = {"calls",     "fields",   "events",  "settings", "presets",
                                          "materials", "commands", "options", NULL};

static manual_table command_table(pool *memory) {
    manual_table table = manual_table_start(memory, "Command,Meaning");
    for (const command *const *each = commands; *each; each++) {
        const char *name = (*each)->name, *operands = (*each)->operands;
        manual_add_row(&table, name,
                       text_is_set(operands) ? pool_format(memory, "rubble %s %s", name, operands)
                                             : pool_format(memory, "rubble %s", name));
        manual_add_cell(&table, (*each)->summary);
    }
    return table;
}

static void add_options(manual_table *table, const char *owner, const option *options) {
    pool *memory = table->memory;
    for (const option *each = options; each && each->name; each++) {
        const char *letter = each->letter ? pool_format(memory, "-%c, ", each->letter) : "";
        const char *value = each->value ? pool_format(memory, " %s", each->value) : "";
        manual_add_row(table, pool_format(memory, "%s.%s", owner, each->name),
                       pool_format(memory, "%s--%s%s", letter, each->name, value));
        manual_add_cell(table, each->help);
    }
}

static manual_table option_table(pool *memory) {
    manual_table table = manual_table_start(memory, "Option,Meaning");
    for (const command *const *each = commands; *each; each++)
        add_options(&table, (*each)->name, (*each)->options);
    add_options(&table, "scenes", scene_option_table);
    add_options(&table, "remote", remote_option_table);
    return table;
}

bool help_print_markdown(pool *memory, FILE *stream, const text_list *words, rbl_error *error) {
    int kind = rbl_choose(table_names, "table", words->count ? words->items[0] : "", error);
    if (kind < 0) return false;
    text_list names = {words->items + 1, words->count - 1, 0};
    manual_table table = {0};
    switch ((table_kind)kind) {
    case CALLS: table = manual_calls(memory); break;
    case FIELDS: table = manual_fields(memory); break;
    case EVENTS: table = manual_events(memory); break;
    case SETTINGS: table = manual_settings(memory); break;
    case PRESETS: table = manual_presets(memory); break;
    case COMMANDS: table = command_table(memory); break;
    case OPTIONS: table = option_table(memory); break;
    case MATERIALS:
        if (!manual_materials(memory, &names, &table, error)) return false;
        names.count = 0; // They chose its columns.
        break;
    }
    return manual_table_print(&table, &names, stream, error);
}
