#include "cli/help/help.h"

#include <string.h>

#include "cli/arguments.h"
#include "cli/output/terminal.h"
#include "cli/remote.h"

enum { COMMAND_COLUMN = 12, OPTION_COLUMN = 24 };

static void print_row(FILE *stream, const char *term, int column, const char *meaning) {
    terminal_print(stream, STYLE_STRONG, "  %-*s", column - 2, term);
    if ((int)strlen(term) + 3 > column) fprintf(stream, "\n%*s", column, "");
    terminal_print_wrapped(stream, STYLE_PLAIN, column, meaning);
}

static void print_options(FILE *stream, const char *heading, const option *table) {
    if (!table || !table->name) return;
    pool memory = {0};
    fprintf(stream, "\n%s:\n", heading);
    for (const option *each = table; each->name; each++) {
        const char *letter = each->letter ? pool_format(&memory, "-%c, ", each->letter) : "";
        const char *term =
            pool_format(&memory, "%s--%s %s", letter, each->name, each->value ? each->value : "");
        print_row(stream, term, OPTION_COLUMN, each->help);
    }
    pool_free(&memory);
}

void help_print_overview(FILE *stream) {
    fputs("Rubble breaks things without a window: a " HELP_PURPOSE ".\n\n"
          "Usage: rubble COMMAND [OPTION]...\n\nCommands:\n",
          stream);
    for (const command *const *each = commands; *each; each++)
        print_row(stream, (*each)->name, COMMAND_COLUMN, (*each)->summary);
    fputs("\n`rubble COMMAND --help` lists a command's options, and `rubble --version` gives the version.\n"
          "Exit status: 0 all well, 1 a check failed, 2 bad input, 3 our fault or the machine's.\n",
          stream);
}

void help_print_command(FILE *stream, const command *chosen) {
    fprintf(stream, "Usage: rubble %s", chosen->name);
    if (text_is_set(chosen->operands)) fprintf(stream, " %s", chosen->operands);
    fprintf(stream, "%s\n\n%s.\n\n", help_has_options(chosen) ? " [OPTION]..." : "", chosen->summary);
    terminal_print_wrapped(stream, STYLE_PLAIN, 0, chosen->details);
    print_options(stream, "Options", chosen->options);
    if (chosen->runs_scenes) print_options(stream, "How scenes are run", scene_option_table);
    if (chosen->runs_remotely) print_options(stream, "On a server", remote_option_table);
}
