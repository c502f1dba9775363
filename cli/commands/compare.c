#include "bench/process/signals.h"
#include "cli/output/verdict_output.h"
#include "reports/io/files.h"
#include "reports/io/json.h"
#include "reports/statistics/bench_headline.h"

typedef struct {
    verdict_options verdicts;
    bool json, verbose;
    const char *out;
} compare_options;

static bool read_bench(pool *memory, const char *path, bench_record *record, rbl_error *error) {
    return json_read(memory, path_is_folder(path) ? path_join(memory, path, BENCH_FILE) : path, &bench_format,
                     record, error);
}

/// Whether they are the two sides of one `bench --against`.
static bool took_turns(const bench_record *old, const bench_record *new) {
    return new->against.entries.count && !old->against.entries.count &&
           old->plan == new->plan &&text_is_set(old->setting.started) &&
           text_same(old->setting.started, new->setting.started);
}

/// The times of a benchmark that failed its own checks prove nothing.
static void add_own_failures(pool *memory, const bench_record *new, verdict_record *verdicts) {
    list_each (problem, &new->problems)
        list_add(memory, &verdicts->problems, pool_format(memory, "the new benchmark failed: %s", *problem));
    list_each (result, &new->results)
        if (result->status == RUN_FAILED)
            list_add(memory, &verdicts->problems,
                     pool_format(memory, "%s failed in the new benchmark: %s",
                                 bench_result_name(memory, result), result->message ? result->message : ""));
    verdicts->passed &= !verdicts->problems.count;
}

static void print_verdicts(pool *memory, const verdict_record *verdicts, bool verbose) {
    screen shown = {.memory = memory,
                    .verbose = verbose,
                    .verdict = &verdicts->verdict,
                    .has_erred = verdicts->incomparable};
    show_verdicts(&shown, verdicts);
    screen_print_verdict(&shown);
    screen_print_rest(&shown);
}

static exit_status compare(const invocation *call) {
    const compare_options *given = call->options;
    pool *memory = call->memory;
    bench_record old = {0}, new = {0};
    verdict_rules rules;
    rbl_error error;
    if (!verdict_options_read(&given->verdicts, &rules, &error) ||
        !read_bench(memory, call->operands.items[0], &old, &error) ||
        !read_bench(memory, call->operands.items[1], &new, &error))
        return command_fail(&error);
    verdict_record verdicts = verdicts_between(memory, &old, &new, &rules, took_turns(&old, &new));
    add_own_failures(memory, &new, &verdicts);
    verdicts.verdict = bench_headline_of_verdicts(memory, &verdicts);
    signal_hold hold = signals_hold();
    bool saved = !given->out ||
                 json_write(path_join(memory, given->out, COMPARE_FILE), &verdict_format, &verdicts, &error);
    signals_release(&hold);
    if (!saved) return command_fail(&error);
    if (given->json)
        json_print(stdout, &verdict_format, &verdicts);
    else
        print_verdicts(memory, &verdicts, given->verbose);
    if (verdicts.incomparable) return EXIT_BAD_INPUT;
    return verdicts.passed ? EXIT_ALL_WELL : EXIT_CHECK_FAILED;
}

static const option options[] = {
    VERDICT_OPTIONS,
    VERBOSE_OPTION(offsetof(compare_options, verbose)),
    {"json", NULL, "print the verdicts as JSON", OPTION_SWITCH, .offset = offsetof(compare_options, json)},
    {"out", "DIR", "also write " COMPARE_FILE " here", OPTION_TEXT, .offset = offsetof(compare_options, out)},
    {0},
};

const command compare_command = {
    .name = "compare",
    .operands = "OLD.json NEW.json",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Say whether a benchmark is faster or slower than an earlier one",
    .details = "Each is a bench.json, or its folder. Every scene and preset is faster, slower, unchanged or "
               "inconclusive. A change must be both significant and past the threshold; with too few runs "
               "for statistics, the threshold alone decides. Exit status 1 means that something is slower, "
               "fails or no longer runs, and 2 that there was nothing to compare.",
    .options = options,
    .defaults = &(const compare_options){.verdicts.rules.threshold_percent = DEFAULT_THRESHOLD_PERCENT},
    .options_size = sizeof(compare_options),
    .run = compare,
};
