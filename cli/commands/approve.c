#include "bench/suite/approve.h"

#include "cli/command.h"
#include "cli/output/terminal.h"

static exit_status approve(const invocation *call) {
    approve_def def = *(const approve_def *)call->options;
    def.out = call->operands.items[0];
    approval done;
    rbl_error error;
    bool ok = approve_results(call->memory, &def, &done, &error);
    list_each (path, &done.written) terminal_print(stdout, STYLE_PLAIN, "wrote %s\n", *path);
    list_each (path, &done.removed) terminal_print(stdout, STYLE_PLAIN, "removed %s\n", *path);
    if (!ok) return command_fail(&error);

    size_t changed = done.written.count + done.removed.count;
    list_each (name, &done.left)
        terminal_print(stdout, STYLE_NOTICE,
                       "not approved: %s, since new baselines would not mend its failure\n", *name);
    if (changed)
        terminal_print(stdout, STYLE_GOOD, "Approved %s.\n", text_count(call->memory, changed, "file"));
    else if (!done.refused.count)
        puts("There was nothing to approve.");

    exit_status status = done.left.count && !changed ? EXIT_CHECK_FAILED : EXIT_ALL_WELL;
    list_each (reason, &done.refused) {
        rbl_fail(&error, RBL_BAD_INPUT, "refused %s", *reason);
        status = command_fail(&error);
    }
    return status;
}

static const option options[] = {
    {"filter", "GLOB", "approve only what matches, by SCENE, SCENE/PRESET or SCENE/PRESET/NAME", OPTION_TEXT,
     .offset = offsetof(approve_def, filter)},
    {"baselines", "DIR", "where they are, if not where the suite had them", OPTION_TEXT,
     .offset = offsetof(approve_def, baselines)},
    {"run", "ID", "approve only if the folder still holds the run that a report gave this name", OPTION_TEXT,
     .offset = offsetof(approve_def, run)},
    {0},
};

const command approve_command = {
    .name = "approve",
    .operands = "OUT_DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Accept a test's results as the new baselines",
    .details =
        "OUT_DIR is the output folder of `rubble test` or `rubble merge`, from here or downloaded from CI. "
        "Nothing is "
        "run again, and only baselines that failed or were missing are written. Run it from the folder in "
        "which the "
        "suite ran. A result whose scene, or a file that the scene read, has changed since is refused, as is "
        "one made with other --param, --set, --seed or --size options than its baselines.",
    .options = options,
    .options_size = sizeof(approve_def),
    .run = approve,
};
