#include "bench/play/verify.h"

#include <string.h>

#include "cli/command.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "reports/io/files.h"

/// A row for each preset, and a column for each variation.
static void print_table(pool *memory, const verify_record *record) {
    const verify_run *first = record->runs.items;
    table rows = {0};
    table_add_row(memory, &rows, (const char *[]){"preset", NULL});
    list_each (run, &record->runs) {
        if (run == first || strcmp(run[-1].preset, run->preset) != 0)
            table_add_row(memory, &rows, (const char *[]){run->preset, NULL});
        if (rows.count == 2) list_add(memory, &rows.items->cells, run->variation);
        table_add_cell(memory, &rows, run == first ? "-" : run->status == RUN_PASSED ? "same" : "DIFFERS");
    }
    table_print(&rows);
}

static void print_difference(const verify_record *record, const verify_run *run) {
    const verify_run *first = record->runs.items;
    if (strcmp(run->variation, first->variation) == 0)
        terminal_print(stdout, STYLE_PLAIN, "The outcome under %s, beside that under %s, %s\n", run->preset,
                       first->preset, run->message);
    else
        terminal_print(stdout, STYLE_PLAIN, "Under %s, the run \"%s\" %s\n", run->preset, run->variation,
                       run->message);
}

static exit_status print_verdict(pool *memory, const verify_record *record) {
    terminal_print(stdout, STYLE_STRONG, "%s", record->scene);
    printf(": %s of %s, compared at every step\n\n", text_count(memory, record->runs.count, "run"),
           text_count(memory, record->runs.items->step, "step"));
    print_table(memory, record);
    putchar('\n');
    list_each (what, &record->not_checked) terminal_print(stdout, STYLE_NOTICE, "Not checked: %s.\n", *what);
    bool only_presets = true;
    list_each (run, &record->runs) {
        if (run->status == RUN_PASSED) continue;
        print_difference(record, run);
        only_presets &= strcmp(run->variation, record->runs.items->variation) == 0;
    }
    if (record->status == RUN_PASSED) {
        terminal_print(stdout, STYLE_GOOD, "All runs agree.\n");
        return EXIT_ALL_WELL;
    }
    terminal_print(stdout, STYLE_BAD, "The runs differ. ");
    puts(only_presets ? "Does the scene act on debris(), settings(), or the show's counts in stats()?"
                      : "Under one preset they never should: this is a bug in Rubble.");
    return EXIT_CHECK_FAILED;
}

static exit_status verify(const invocation *call) {
    const char *scene = call->operands.items[0];
    scene_options options = *call->scene;
    if (!options.out)
        options.out =
            path_join(call->memory, "out/verify", path_without_extension(call->memory, path_name(scene)));
    verify_record record;
    rbl_error error;
    if (path_is_folder(scene)) {
        rbl_fail(&error, RBL_BAD_INPUT, "%s is a folder, and verify takes one scene", scene);
        return command_fail(&error);
    }
    if (!verify_scene(call->memory, &progress_observer, scene, &options, &record, &error))
        return command_fail(&error);
    list_each (run, &record.runs) {
        if (run->status != RUN_ERROR) continue;
        rbl_fail(&error, run->error, "%s (preset %s, run \"%s\")", run->message, run->preset, run->variation);
        return command_fail(&error);
    }
    return print_verdict(call->memory, &record);
}

const command verify_command = {
    .name = "verify",
    .operands = "SCENE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Check that a scene gives the same bits however it is run",
    .details = "Runs the scene under the presets that it lists, or else all five, and under each again, with "
               "other thread "
               "counts, with the other instruction set and with screenshots. If two runs differ, it names "
               "the first step and "
               "part, and the exit status is 1. Writes verify.json into out/verify/SCENE.",
    .runs_scenes = true,
    .run = verify,
};
