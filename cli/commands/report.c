#include "bench/timing/report.h"

#include "cli/output/bench_output.h"
#include "cli/output/progress.h"

typedef struct {
    report_def def;
    bool verbose;
} report_options;

static exit_status report(const invocation *call) {
    const report_options *given = call->options;
    report_def def = given->def;
    def.paths = call->operands;
    bench_record record;
    rbl_error error;
    if (!report_make(call->memory, &progress_observer, &def, &record, &error)) return command_fail(&error);
    return print_bench(call->memory, &record, def.out, given->verbose);
}

static const option options[] = {
    {"out", "DIR", "write here (default out/report)", OPTION_TEXT,
     .offset = offsetof(report_options, def.out)},
    {"budget-ms", "MS",
     "the time that a frame may take (default that of the logs, else " QUOTE(DEFAULT_BUDGET_MS) ")",
     OPTION_NUMBER, offsetof(report_options, def.budget_ms), .min = 0.0001, .max = 1e6},
    {"scene", "NAME", "put captures under this scene, each file as one run (default a scene for each file)",
     OPTION_TEXT, .offset = offsetof(report_options, def.scene)},
    VERBOSE_OPTION(offsetof(report_options, verbose)),
    {0},
};

const command report_command = {
    .name = "report",
    .operands = "LOG.csv...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Report on timing logs and PresentMon captures",
    .details =
        "Writes bench.json, index.html, summary.md and the exports, as `rubble bench` does, but runs "
        "nothing. "
        "A folder stands for the CSV files in it. Logs of one scene and preset are its runs, and a capture "
        "gives a result for each process and swap chain. Exit status 1 means what it does for `bench`.",
    .options = options,
    .defaults = &(const report_options){.def.out = "out/report"},
    .options_size = sizeof(report_options),
    .run = report,
};
