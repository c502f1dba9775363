#include <stdio.h>

#include "bench/process/workspace.h"
#include "cli/command.h"
#include "cli/output/terminal.h"
#include "reports/run/checks.h"

extern const command run_command, test_command, approve_command, review_command, merge_command, diff_command,
    bench_command, compare_command, verify_command, report_command, bake_command, inspect_command,
    serve_command, init_command, doctor_command, generate_command;

const command *const commands[] = {
    &run_command,
    &test_command,
    &bench_command,
    &compare_command,
    &report_command,
    &verify_command,
    &approve_command,
    &review_command,
    &diff_command,
    &merge_command,
    &bake_command,
    &inspect_command,
    &serve_command,
    &init_command,
    &doctor_command,
    &generate_command,
    NULL,
};

exit_status command_fail(const rbl_error *error) {
    fflush(stdout);
    // A message that starts with its file and line stays so, for editors to jump to.
    size_t file_length;
    if (!checks_locate_error(error->message, &file_length)) terminal_print(stderr, STYLE_BAD, "rubble: ");
    rbl_error shown = *error;
    workspace_hide_draft(shown.message);
    terminal_print(stderr, STYLE_PLAIN, "%s\n", shown.message);
    return error->status == RBL_FAULT ? EXIT_FAULT : EXIT_BAD_INPUT;
}
