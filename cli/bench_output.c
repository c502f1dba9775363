#include "cli/bench_output.h"

#include <inttypes.h>
#include <math.h>

#include "cli/bench_tables.h"
#include "cli/terminal.h"
#include "cli/verdict_output.h"
#include "reports/files.h"

enum { MOST_NAMED = 6 };

/// Runs that waited for more than this share of their time get a note.
static const double BUSY_SHARE = 0.05;

static void print_finding(const char *sentence) {
    fputs("  ", stdout);
    terminal_print_wrapped(stdout, STYLE_PLAIN, 2, sentence);
}

static void print_outcomes(const section *self) {
    const bench_result *first = self->results.items[0];
    bool compared = false, equal = true;
    list_each (result, &self->results) {
        const bench_comparison *comparison = bench_find_comparison(self->record, *result);
        compared |= comparison != NULL;
        equal &= (*result)->hash.outcome && (!comparison || comparison->outcomes_equal);
    }
    if (!compared || !equal) return;
    const char *hash = text_is_set(first->variant)
                           ? ""
                           : pool_format(self->memory, " (%016" PRIx64 ")", first->hash.outcome);
    print_finding(pool_format(self->memory, "The outcome is the same under every preset%s.", hash));
}

static void print_findings(const section *self, const char *out) {
    pool *memory = self->memory;
    const bench_record *record = self->record;
    const bench_result *last = self->results.items[self->results.count - 1];
    print_outcomes(self);
    list_each (choice, &record->best_presets)
        if (text_same(choice->scene, last->scene))
            print_finding(pool_format(memory,
                                      "The best preset whose worst quiet frame fits in %g ms%s%s: %s.",
                                      record->setting.budget_ms, *choice->variant ? " with " : "",
                                      choice->variant, *choice->preset ? choice->preset : "none"));
    list_each (growth, &record->growth)
        if (text_same(growth->scene, last->scene))
            print_finding(pool_format(memory, "Under %s, time grows as %s^%.2f, and work as %s^%.2f.",
                                      growth->preset, growth->key, growth->time_exponent, growth->key,
                                      growth->work_exponent));
    text_list pictures = {0};
    list_each (shot, &last->screenshots) list_add(memory, &pictures, path_name(shot->file));
    if (pictures.count) {
        const char *folder = self->results.count == 1 ? path_folder(memory, last->screenshots.items->file)
                                                      : pool_format(memory, "%s/PRESET%s", last->scene,
                                                                    *last->variant ? "/KEY=VALUE" : "");
        print_finding(pool_format(memory, "Screenshots: %s in %s/",
                                  text_some_of(memory, &pictures, MOST_NAMED),
                                  path_join(memory, out, folder)));
    }
    if (!last->captured) putchar('\n');
}

/// "7 runs", or "7 to 9 runs" where the results differ.
static const char *word_range(const section *self, bool of_runs) {
    size_t least = SIZE_MAX, most = 0;
    list_each (result, &self->results) {
        size_t count = of_runs ? (*result)->whole.runs.count : (*result)->whole.counts.frames;
        if (count < least) least = count;
        if (count > most) most = count;
    }
    const char *upper = text_count(self->memory, most, of_runs ? "run" : "frame");
    return least == most ? upper : pool_format(self->memory, "%zu to %s", least, upper);
}

static void print_section(const section *self, const char *out) {
    const bench_result *first = self->results.items[0];
    terminal_print(stdout, STYLE_STRONG, "%s", first->scene);
    printf(": milliseconds a frame; %s, %s\n\n", word_range(self, false), word_range(self, true));
    print_bench_tables(self);
    print_findings(self, out);
}

static void print_legend(pool *memory, const bench_record *record) {
    const bench_setting *setting = &record->setting;
    double confidence = 1 - SIGNIFICANCE;
    bool any_timed = false;
    double all_ms = 0, waited_ms = 0;
    list_each (result, &record->results) {
        any_timed |= result->status != RUN_ERROR && !result->captured;
        all_ms += result->whole.figures.frame_ms.mean;
        waited_ms += result->whole.figures.waited_ms.mean;
        if (result->whole.confidence > 0) confidence = fmin(confidence, result->whole.confidence);
    }
    if (!any_timed) return;
    terminal_print_wrapped(
        stdout, STYLE_FAINT, 0,
        pool_format(
            memory,
            "Figures are medians over the runs, with %.0f%% intervals in brackets. over: frames above %g ms. "
            "break ms, frames, worst: time in the break queue, the frames it took and the worst of them. "
            "picture: pixels unlike the best preset's. "
            "quiet: each frame's quickest run, as for phases and worst "
            "frames.",
            confidence * 100, setting->budget_ms));
    if (!text_is_set(setting->started)) return;
    const char *drawing =
        setting->rendered ? pool_format(memory, "every frame drawn at %ux%u", setting->width, setting->height)
                          : "frames not drawn";
    terminal_print_wrapped(stdout, STYLE_FAINT, 0,
                           pool_format(memory, "%s, %s, %s.", setting->machine.cpu,
                                       text_count(memory, setting->threads, "thread"), drawing));
    if (waited_ms > BUSY_SHARE * all_ms)
        terminal_print_labelled(STYLE_NOTICE, "note",
                                pool_format(memory,
                                            "the machine was busy: %.0f%% of these times went in waiting for "
                                            "a core. Costs, budgets and verdicts leave that out.",
                                            100 * waited_ms / all_ms));
    if (!setting->build.optimized)
        terminal_print_labelled(STYLE_NOTICE, "note", "this build is not optimized");
}

/// A message that several results share is given once.
static exit_status print_failures(pool *memory, const bench_record *record) {
    exit_status worst = record->status == RUN_PASSED ? EXIT_ALL_WELL : EXIT_CHECK_FAILED;
    if (record->against.incomparable) worst = EXIT_BAD_INPUT;
    list_each (problem, &record->problems) terminal_print_labelled(STYLE_BAD, "failed", *problem);
    list_each (result, &record->results) {
        if (result->status == RUN_PASSED) continue;
        text_list names = {0};
        bool is_said = false;
        list_each (other, &record->results) {
            if (other->status != result->status || !text_same(other->message, result->message)) continue;
            is_said |= other < result;
            list_add(memory, &names, bench_result_name(memory, other));
        }
        if (is_said) continue;
        const char *message =
            pool_format(memory, "%s (%s)", result->message, text_some_of(memory, &names, MOST_NAMED));
        if (result->status == RUN_FAILED) {
            terminal_print_labelled(STYLE_BAD, "failed", message);
            continue;
        }
        rbl_error error;
        rbl_fail(&error, result->error, "%s", message);
        exit_status status = command_fail(&error);
        if (status > worst) worst = status;
    }
    return worst;
}

exit_status print_bench(pool *memory, const bench_record *record, const char *out) {
    bench_results scene;
    for (size_t first = 0; first < record->results.count; first += scene.count) {
        scene = bench_group_from(record, &record->results.items[first], false);
        section self = {.memory = memory, .record = record};
        list_each (result, &scene)
            if (result->status != RUN_ERROR) list_add(memory, &self.results, result);
        if (self.results.count) print_section(&self, out);
    }
    if (!record->results.count && record->shard_count > 1)
        printf("Shard %u/%u was dealt no scene.\n", record->shard, record->shard_count);
    print_legend(memory, record);
    terminal_print(stdout, STYLE_PLAIN, "Report: %s\n", path_join(memory, out, "index.html"));
    if (record->against.entries.count) {
        putchar('\n');
        print_verdicts(memory, &record->against);
    }
    return print_failures(memory, record);
}
