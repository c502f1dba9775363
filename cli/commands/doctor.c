#include <limits.h>
#include <stdlib.h>

#include "bench/process/machine.h"
#include "bench/tools/libraries.h"
#include "cli/command.h"
#include "cli/output/table.h"
#include "reports/io/files.h"

typedef struct {
    table rows;
    text_list problems;
    text_list packages;     ///< Of what is missing, but for the back ends.
    text_list gl_choices;   ///< A command to install each back end that may be used.
    const char *gl_version; ///< Of the first of them that draws.
} diagnosis;

static void examine(pool *memory, const optional_library *library, diagnosis *found) {
    library_state state = library_probe(memory, library);
    bool works = state.path && !state.problem, draws = library->need == NEEDED_FOR_PICTURES;
    const char *word = works ? "found" : state.problem ? "broken" : "missing";
    table_add_row(memory, &found->rows,
                  (const char *[]){library->name, library->purpose, word,
                                   state.path ? state.path : library->files[0], NULL});
    if (!works) table_set_style(&found->rows, STYLE_NOTICE);
    if (state.problem)
        list_add(memory, &found->problems, pool_format(memory, "%s: %s", library->name, state.problem));
    if (!draws && !works && *library->packages) list_add(memory, &found->packages, library->packages);
    if (!draws || !library_is_allowed(library)) return;
    list_add(memory, &found->gl_choices, pool_format(memory, "  sudo apt install %s", library->packages));
    if (works && !found->gl_version) found->gl_version = state.version;
}

/// The example scenes are found from the binary, in an installation or in a checkout.
static void print_examples(pool *memory) {
    static const char *const places[] = {"share/rubble/scenes", "scenes"};
    char binary[PATH_MAX];
    if (!realpath(OWN_BINARY, binary)) return;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *folder = path_join(memory, path_folder(memory, path_folder(memory, binary)), places[i]);
        if (!path_is_folder(folder)) continue;
        terminal_print(stdout, STYLE_PLAIN, "Example scenes: %s\n", folder);
        return;
    }
}

static void print_advice(pool *memory, const diagnosis *found) {
    list_each (problem, &found->problems) terminal_print(stdout, STYLE_NOTICE, "%s\n", *problem);
    if (found->gl_version)
        terminal_print(stdout, STYLE_GOOD, "Pictures are drawn with %s.\n", found->gl_version);
    else
        terminal_print(stdout, STYLE_BAD,
                       "No picture can be drawn, so scenes need --no-render. On Debian or Ubuntu:\n%s\n",
                       text_join(memory, &found->gl_choices, "\nor\n"));
    if (found->packages.count)
        terminal_print(stdout, STYLE_NOTICE,
                       "The rest is optional. On Debian or Ubuntu:\n  sudo apt install %s\n",
                       text_join(memory, &found->packages, " "));
}

static exit_status doctor(const invocation *call) {
    pool *memory = call->memory;
    diagnosis found = {0};
    table_add_row(memory, &found.rows, (const char *[]){"library", "<for", "<state", "<file", NULL});
    for (const optional_library *const *each = optional_libraries; *each; each++)
        examine(memory, *each, &found);
    if (!found.gl_choices.count) {
        rbl_error error;
        rbl_fail(&error, RBL_BAD_INPUT, "RUBBLE_GL must be osmesa or egl, got '%.200s'", getenv("RUBBLE_GL"));
        return command_fail(&error);
    }

    build_record build = machine_describe_build();
    machine_record machine = machine_describe(memory);
    terminal_print(stdout, STYLE_PLAIN, "rubble %s, built with %s%s\n%s, %s, %s\n", build.version,
                   build.compiler, build.optimized ? "" : ", not optimised", machine.system, machine.cpu,
                   text_count(memory, machine.cores, "core"));
    print_examples(memory);
    putchar('\n');
    table_print(&found.rows);
    putchar('\n');
    print_advice(memory, &found);
    return found.gl_version ? EXIT_ALL_WELL : EXIT_FAULT;
}

const command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "Say which libraries this machine has, and what to install",
    .details =
        "Loads each library that Rubble can do without, and draws a small picture with each GL back end. "
        "The exit status is 3 if no picture can be drawn. The other libraries do not change it.",
    .run = doctor,
};
