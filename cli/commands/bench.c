#include "bench/timing/benchmark.h"
#include "cli/output/bench_output.h"
#include "cli/output/progress.h"
#include "cli/output/verdict_output.h"
#include "cli/remote.h"

typedef struct {
    verdict_options verdicts;
    benchmark_def def;
    bool verbose;
} bench_options;

static bool check_request(const invocation *call, rbl_error *error) {
    const bench_options *given = call->options;
    const verdict_rules *rules = &given->verdicts.rules;
    if (given->def.renders && call->scene->no_render)
        return rbl_fail(error, RBL_BAD_INPUT, "--render cannot go with --no-render");
    if (given->def.against && call->remote->server)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "--against cannot go with --server, which runs only its own build");
    if (given->def.against_scenes && call->remote->server)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "--against-scenes cannot go with --server, whose trends compare commits");
    if (!benchmark_compares(&given->def) &&
        (given->verdicts.metric || rules->accept.count || rules->fail_inconclusive ||
         rules->threshold_percent != DEFAULT_THRESHOLD_PERCENT))
        return rbl_fail(
            error, RBL_BAD_INPUT,
            "--metric, --threshold, --accept and --fail-inconclusive need --against or --against-scenes");
    return true;
}

static exit_status bench(const invocation *call) {
    const bench_options *given = call->options;
    scene_options options = *call->scene;
    benchmark_def def = given->def;
    def.paths = call->operands;
    def.options = &options;
    if (!options.out)
        options.out =
            def.shard[1] > 1 ? pool_format(call->memory, "out/bench-shard-%u", def.shard[0]) : "out/bench";
    bench_record record;
    rbl_error error;
    if (!check_request(call, &error) || !verdict_options_read(&given->verdicts, &def.rules, &error))
        return command_fail(&error);
    if (call->remote->server)
        return remote_command(call, (remote_def){JOB_BENCH, .takes_folders = true, .options = &options,
                                                 .sweeps = def.sweeps, .record_file = BENCH_FILE,
                                                 .format = &bench_format});
    if (!benchmark_run(call->memory, &progress_observer, &def, &record, &error)) return command_fail(&error);
    return print_bench(call->memory, &record, options.out, given->verbose);
}

#define AT(member) offsetof(bench_options, def.member)

static const option options[] = {
    {"runs", "N", "timed runs of each scene and preset (default: enough for a verdict)", OPTION_COUNT,
     AT(runs), .min = 1, .max = MOST_RUNS},
    {"render", NULL, "also draw every frame, at --size, and count that time", OPTION_SWITCH,
     .offset = AT(renders)},
    {"sweep", "KEY=A,B,...", "time each value of a setting or param; may be repeated", OPTION_TEXTS,
     .offset = AT(sweeps)},
    {"budget-ms", "MS", "what a frame may take (default " QUOTE(DEFAULT_BUDGET_MS) ")", OPTION_NUMBER,
     AT(budget_ms), .min = 0.0001, .max = 1e6},
    {"shard", "I/N", "time the Ith of N shares of the scenes, counting from 1", OPTION_SHARD,
     .offset = AT(shard)},
    {"against", "OTHER_RUBBLE", "time an older build in turns with this one, and give verdicts", OPTION_TEXT,
     .offset = AT(against)},
    {"against-scenes", "OLD_PATH", "time older scenes in turns with these, and give verdicts", OPTION_TEXT,
     .offset = AT(against_scenes)},
    VERDICT_OPTIONS,
    VERBOSE_OPTION(offsetof(bench_options, verbose)),
    {0},
};

const command bench_command = {
    .name = "bench",
    .operands = "PATH...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Time scenes, and compare their presets or two commits",
    .details =
        "Each PATH is a scene or a folder of them. A scene runs under the presets that it lists, or else "
        "all five: once untimed, for its screenshots, and then in turns, each run in a fresh process. "
        "Writes index.html, summary.md, bench.json and each run's timing log into out/bench. Exit status "
        "1 means that a scene is over its budget{}, an expectation failed, the presets' outcomes differ, "
        "or something is slower than on the old side, or gone. Exit status 2 means that a scene erred, or "
        "that there was nothing to compare.",
    .options = options,
    .defaults = &(const bench_options){.verdicts.rules.threshold_percent = DEFAULT_THRESHOLD_PERCENT,
                                       .def = {.budget_ms = DEFAULT_BUDGET_MS, .shard = {1, 1}}},
    .options_size = sizeof(bench_options),
    .runs_scenes = true,
    .runs_remotely = true,
    .run = bench,
};
