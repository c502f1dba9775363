#include "bench/suite/suite_merge.h"
#include "bench/timing/bench_merge.h"
#include "cli/output/bench_output.h"
#include "cli/output/progress.h"
#include "cli/output/suite_output.h"
#include "reports/io/files.h"

typedef struct {
    const char *out;
    bool verbose;
} merge_options;

static exit_status merge_benchmarks(const invocation *call, const char *out) {
    bench_record record;
    rbl_error error;
    if (!bench_merge(call->memory, &progress_observer, &call->operands, out, &record, &error))
        return command_fail(&error);
    return print_bench(call->memory, &record, out, ((const merge_options *)call->options)->verbose);
}

static exit_status merge_suites(const invocation *call, const char *out) {
    suite_record suite;
    rbl_error error;
    if (!suite_merge(call->memory, &progress_observer, &call->operands, out, &suite, &error))
        return command_fail(&error);
    bool verbose = ((const merge_options *)call->options)->verbose;
    list_each (entry, &suite.entries)
        if (verbose) suite_output_entry(&suite, entry);
    return suite_output_verdict(call->memory, &suite, out, verbose);
}

static exit_status merge(const invocation *call) {
    const char *out = ((const merge_options *)call->options)->out;
    list_each (folder, &call->operands) {
        if (path_is_file(path_join(call->memory, *folder, SUITE_FILE))) break;
        if (path_is_file(path_join(call->memory, *folder, BENCH_FILE))) return merge_benchmarks(call, out);
    }
    return merge_suites(call, out);
}

static const option options[] = {
    {"out", "DIR", "write here (default out/merged)", OPTION_TEXT, .offset = offsetof(merge_options, out)},
    VERBOSE_OPTION(offsetof(merge_options, verbose)),
    {0},
};

const command merge_command = {
    .name = "merge",
    .operands = "DIR...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Join the shards of a suite or a benchmark into one report and verdict",
    .details = "Each DIR is the output folder of `rubble test` or `rubble bench` with --shard I/N, or of "
               "`rubble report`. Exit status 1 "
               "means that a scene failed, or that a shard is missing, given twice, or ran other scenes or "
               "options than the rest.",
    .options = options,
    .defaults = &(const merge_options){.out = "out/merged"},
    .options_size = sizeof(merge_options),
    .run = merge,
};
