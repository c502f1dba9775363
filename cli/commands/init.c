#include <string.h>

#include "bench/tools/project.h"
#include "cli/command.h"
#include "cli/output/progress.h"
#include "cli/output/terminal.h"
#include "reports/io/files.h"

/// What a file is for, and what the project's own file of that name should hold.
static const struct {
    const char *file, *purpose, *entry;
} notes[] = {
    {".gitignore", NULL, "out/"},
    {".luarc.json", "for lua-language-server", ".rubble/rubble.lua"},
    {PROJECT_BINARY, "this binary, stripped, for CI; commit it, or see --source", NULL},
};

static const char *note_on(pool *memory, const char *folder, const char *file, bool was_kept) {
    for (size_t i = 0; i < sizeof notes / sizeof *notes; i++) {
        if (strcmp(notes[i].file, file) != 0) continue;
        if (!was_kept) return notes[i].purpose;
        file_content own;
        if (notes[i].entry && file_read(memory, path_join(memory, folder, file), &own, NULL) &&
            !strstr(own.bytes, notes[i].entry))
            return pool_format(memory, "it should list %s", notes[i].entry);
    }
    return NULL;
}

static void print_files(pool *memory, const char *folder, const text_list *files, bool were_kept) {
    list_each (file, files) {
        terminal_print(stdout, were_kept ? STYLE_NOTICE : STYLE_PLAIN, "%s %s", were_kept ? "kept " : "wrote",
                       path_join(memory, folder, *file));
        const char *note = note_on(memory, folder, *file, were_kept);
        if (note) terminal_print(stdout, STYLE_FAINT, "  (%s)", note);
        putchar('\n');
    }
}

static exit_status init(const invocation *call) {
    project_def def = *(const project_def *)call->options;
    def.folder = call->operands.count ? call->operands.items[0] : ".";
    project_files files;
    rbl_error error;
    bool ok = project_start(call->memory, &progress_observer, &def, &files, &error);
    print_files(call->memory, def.folder, &files.written, false);
    print_files(call->memory, def.folder, &files.kept, true);
    if (!ok) return command_fail(&error);

    if (files.lacks_workflow)
        terminal_print(stdout, STYLE_NOTICE,
                       "There is no workflow yet: unless Rubble was built from the packages of Debian or "
                       "Ubuntu, it needs --source URL.\n");
    puts("\nNext:");
    if (!path_is_same(def.folder, "."))
        terminal_print(stdout, STYLE_STRONG, "  cd %s%s\n", *def.folder == '-' ? "./" : "",
                       text_for_shell(call->memory, def.folder));
    terminal_print(stdout, STYLE_STRONG, "  rubble run " PROJECT_SCENE " --film\n  rubble test scenes\n");
    return EXIT_ALL_WELL;
}

static const option options[] = {
    {"source", "URL",
     "have CI build Rubble from this git repository (default: copy this binary into the project)",
     OPTION_TEXT, .offset = offsetof(project_def, source)},
    {"ref", "REF", "the tag, branch or commit of it to build (default HEAD)", OPTION_TEXT,
     .offset = offsetof(project_def, ref)},
    {0},
};

const command init_command = {
    .name = "init",
    .operands = "[DIR]",
    .max_operands = 1,
    .summary = "Start a project: a scene, its baselines, editor set-up and a CI workflow",
    .details =
        "DIR is made if need be, and is the working folder by default. No file is ever overwritten, so "
        "running it again adds only what is missing. The workflow is for GitHub Actions.",
    .options = options,
    .options_size = sizeof(project_def),
    .run = init,
};
