#include "bench/process/machine.h"
#include "bench/suite/suite_run.h"
#include "cli/output/progress.h"
#include "cli/output/suite_output.h"
#include "cli/remote.h"

/// The option that keeps a run from being a full one, or NULL.
static const char *find_narrowing(const suite_def *def) {
    if (def->filter) return "--filter";
    if (def->shard[1] > 1) return "--shard";
    if (def->options->presets.count) return "--preset";
    return def->options->no_render ? "--no-render" : NULL;
}

static exit_status test(const invocation *call) {
    scene_options options = *call->scene;
    suite_def def = *(const suite_def *)call->options;
    def.paths = call->operands;
    def.options = &options;
    if (def.verbose) def.on_entry = suite_output_entry;
    if (!def.parallel) def.parallel = machine_jobs(options.threads);
    if (!options.out)
        options.out = def.shard[1] > 1 ? pool_format(call->memory, "out/shard-%u", def.shard[0]) : "out/test";

    rbl_error error;
    if (def.prune && find_narrowing(&def)) {
        rbl_fail(&error, RBL_BAD_INPUT, "--prune needs a full run, so it cannot go with %s",
                 find_narrowing(&def));
        return command_fail(&error);
    }
    suite_add_inputs(call->memory, &def);
    if (call->remote->server)
        return remote_command(call, (remote_def){JOB_TEST, .takes_folders = true, .options = &options,
                                                 .suite = &def, .record_file = SUITE_FILE,
                                                 .format = &suite_format});
    suite_record suite;
    if (!suite_run(call->memory, &progress_observer, &def, &suite, &error)) return command_fail(&error);
    return suite_output_verdict(call->memory, &suite, options.out, def.verbose);
}

#define AT(member) offsetof(suite_def, member)

static const option options[] = {
    {"update", NULL, "write the baselines that failed or are missing, and no others", OPTION_SWITCH,
     .offset = AT(update)},
    {"prune", NULL, "remove the baselines that the run proves dead; needs a full run", OPTION_SWITCH,
     .offset = AT(prune)},
    {"exact", NULL, "allow no tolerance for baselines that another renderer drew", OPTION_SWITCH,
     .offset = AT(exact)},
    {"baselines", "DIR", "where they are (default: baselines/ beside each scene)", OPTION_TEXT,
     .offset = AT(baselines)},
    {"filter", "GLOB", "run only what matches, by SCENE, SCENE/PRESET or file", OPTION_TEXT,
     .offset = AT(filter)},
    {"shard", "I/N", "run the Ith of N even shares, counting from 1", OPTION_SHARD, .offset = AT(shard)},
    {"jobs", "N", "scenes at a time (default: the cores)", OPTION_COUNT, AT(parallel), .min = 1, .max = 1024,
     .letter = 'j'},
    VERBOSE_OPTION(AT(verbose)),
    {0},
};

const command test_command = {
    .name = "test",
    .operands = "PATH...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Check scenes against their expectations and baselines",
    .details =
        "Each PATH is a scene or a folder of them. A scene runs under the presets that it lists, or else "
        "high, "
        "each in its own process. Writes index.html, summary.md, junit.xml and suite.json into out/test, or "
        "out/shard-I. A missing baseline fails: --update or `rubble approve` writes it.",
    .options = options,
    .defaults = &(const suite_def){.shard = {1, 1}},
    .options_size = sizeof(suite_def),
    .runs_scenes = true,
    .runs_remotely = true,
    .run = test,
};
