#include "bench/play/run.h"

#include <inttypes.h>
#include <string.h>

#include "bench/process/machine.h"
#include "cli/command.h"
#include "cli/output/progress.h"
#include "cli/output/terminal.h"
#include "cli/remote.h"
#include "reports/io/files.h"

enum { MOST_FAILURES_SHOWN = 20, MOST_FILES_NAMED = 8 };

typedef struct {
    bool film, render;
    const char *replay;
} run_options;

static void print_from_scene(const char *line) {
    progress_wipe();
    terminal_print(stdout, STYLE_PLAIN, "%s\n", line);
    fflush(stdout);
}

static void print_topic(const char *topic) { terminal_print(stdout, STYLE_FAINT, "  %-8s", topic); }

static double stat_of(const run_result *result, const char *name) {
    list_each (stat, &result->stats)
        if (strcmp(stat->name, name) == 0) return stat->value;
    return 0;
}

static void print_figures(pool *memory, const run_result *result) {
    terminal_print(stdout, STYLE_STRONG, "%s", result->scene);
    terminal_print(stdout, STYLE_PLAIN, ": %.4g s in %s, preset %s, seed %" PRIu64 "\n", result->time,
                   text_count(memory, result->frames, "step"), result->preset, result->seed);
    print_topic("end");
    printf("%s (%.0f attached, %.0f loose), %s, %s\n",
           text_count(memory, (size_t)stat_of(result, "parts"), "part"), stat_of(result, "attached"),
           stat_of(result, "loose"), text_count(memory, (size_t)stat_of(result, "debris"), "chunk"),
           text_count(memory, (size_t)stat_of(result, "particles"), "particle"));

    text_list events = {0};
    list_each (count, &result->events)
        list_add(memory, &events, pool_format(memory, "%.0f %s", count->value, count->name));
    print_topic("events");
    puts(events.count ? text_join(memory, &events, ", ") : "none");

    const result_timing *timing = &result->timing;
    print_topic("time");
    printf("%.3f ms a step, worst %.2f ms; set-up %.0f ms; %.2f s in all\n",
           result->frames ? timing->sim_ms / result->frames : 0, timing->worst_frame_ms, timing->setup_ms,
           timing->total_ms / 1e3);
    print_topic("hash");
    printf("outcome %016" PRIx64 ", state %016" PRIx64 "\n", result->hash.outcome, result->hash.state);
}

/// Gives how many failed.
static size_t print_failures(pool *memory, const run_result *result) {
    size_t failed = 0;
    list_each (check, &result->expectations) {
        if (check->passed || failed++ >= MOST_FAILURES_SHOWN) continue;
        terminal_print(stdout, STYLE_PLAIN, "%s", checks_word_expectation(memory, check));
        terminal_print(stdout, STYLE_FAINT, " (failed at %.4g s)\n", check->time);
    }
    if (failed > MOST_FAILURES_SHOWN)
        printf("... and %zu more, in " RESULT_FILE "\n", failed - MOST_FAILURES_SHOWN);
    return failed;
}

static exit_status print_result(pool *memory, const run_result *result, const char *folder) {
    if (result->status == RUN_ERROR) {
        print_failures(memory, result);
        rbl_error error;
        rbl_fail(&error, result->error, "%s", result->message);
        return command_fail(&error);
    }
    print_figures(memory, result);
    text_list files = {0};
    list_add(memory, &files, RESULT_FILE);
    list_each (file, &result->files) list_add(memory, &files, *file);
    print_topic("wrote");
    terminal_print(stdout, STYLE_PLAIN, "%s: %s\n", folder, text_some_of(memory, &files, MOST_FILES_NAMED));

    size_t failed = print_failures(memory, result), count = result->expectations.count;
    if (result->replay_departs_at && !failed) {
        terminal_print_labelled(STYLE_BAD, "failed", "the run departs from the log");
        return EXIT_CHECK_FAILED;
    }
    terminal_print(stdout, failed ? STYLE_BAD : STYLE_GOOD, "%s",
                   failed  ? "failed"
                   : count ? "passed"
                           : "done");
    if (failed)
        printf(": %zu of %s\n", failed, text_count(memory, count, "expectation"));
    else
        printf(": %s\n", count ? text_count(memory, count, "expectation") : "the scene has no expectations");
    return failed ? EXIT_CHECK_FAILED : EXIT_ALL_WELL;
}

static bool check_request(const run_def *def, rbl_error *error) {
    if (path_is_folder(def->scene))
        return rbl_fail(error, RBL_BAD_INPUT, "%s is a folder; `rubble test` runs a folder of scenes",
                        def->scene);
    if (def->film && def->options->no_render)
        return rbl_fail(error, RBL_BAD_INPUT, "--film draws pictures, so it cannot go with --no-render");
    if (def->renders && (def->film || def->options->no_render))
        return rbl_fail(error, RBL_BAD_INPUT, "--render cannot go with %s",
                        def->film ? "--film" : "--no-render");
    if (!def->film && def->options->presets.count > 1)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "run takes several presets only with --film; `rubble bench` compares their times");
    return true;
}

static exit_status run(const invocation *call) {
    pool *memory = call->memory;
    const char *scene = call->operands.items[0];
    scene_options options = *call->scene;
    if (!options.out)
        options.out = path_join(memory, "out/run", path_without_extension(memory, path_name(scene)));
    if (!options.threads)
        options.threads = machine_cores() < MOST_DEFAULT_THREADS ? machine_cores() : MOST_DEFAULT_THREADS;
    const run_options *given = call->options;
    replay_log log;
    run_def def = {scene,         &options,         given->film,
                   given->render, print_from_scene, given->replay ? &log : NULL};

    run_results results;
    rbl_error error;
    if (!check_request(&def, &error)) return command_fail(&error);
    if (call->remote->server)
        return remote_command(call, (remote_def){JOB_RUN, .options = &options, .record_file = RESULT_FILE,
                                                 .format = &result_format});
    if ((given->replay && !replay_log_read(memory, given->replay, &log, &error)) ||
        !run_scene(memory, &progress_observer, &def, &results, &error))
        return command_fail(&error);

    if (given->replay && !log.actions.count)
        terminal_print(stderr, STYLE_PLAIN, "%s: it holds no actions, so none were carried out\n",
                       given->replay);
    exit_status worst = EXIT_ALL_WELL;
    list_each (result, &results) {
        const char *folder = results.count > 1 ? path_join(memory, options.out, result->preset) : options.out;
        exit_status status = print_result(memory, result, folder);
        if (result->replay_departs_at)
            terminal_print(stderr, STYLE_PLAIN,
                           "%s:%u: from here on the run's events are not the log's; are the scene, seed and "
                           "params the same?\n",
                           given->replay, result->replay_departs_at);
        if (status > worst) worst = status;
        if (results.count > 1) putchar('\n');
    }
    if (def.film && worst <= EXIT_CHECK_FAILED)
        terminal_print(stdout, STYLE_PLAIN, "Contact sheet: %s\nAnimation:     %s (open it in a browser)\n",
                       path_join(memory, options.out, FILM_SHEET_FILE),
                       path_join(memory, options.out, FILM_ANIMATION_FILE));
    return worst;
}

static const option options[] = {
    {"film", NULL, "also write a contact sheet and an animation; with --preset A,B they stand side by side",
     OPTION_SWITCH, .offset = offsetof(run_options, film)},
    {"render", NULL, "draw and time every frame, in place of the screenshots", OPTION_SWITCH,
     .offset = offsetof(run_options, render)},
    {"replay", "FILE", "carry out the actions of this events.jsonl in place of the scene's own", OPTION_TEXT,
     .offset = offsetof(run_options, replay)},
    {0},
};

const command run_command = {
    .name = "run",
    .operands = "SCENE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Run a scene, and write its result, logs and screenshots",
    .details =
        "Writes result.json, frames.csv, events.jsonl and the scene's screenshots (final.png if it asks for "
        "none) into out/run/SCENE. The default preset is " RBL_DEFAULT_PRESET
        ". Exit status 1 means that an expectation failed, or that a replay departed from its log.",
    .options = options,
    .options_size = sizeof(run_options),
    .runs_scenes = true,
    .runs_remotely = true,
    .run = run,
};
