#include "cli/output/bench_output.h"

#include <inttypes.h>
#include <math.h>

#include "bench/process/workspace.h"
#include "cli/output/bench_overview.h"
#include "cli/output/bench_tables.h"
#include "cli/output/verdict_output.h"
#include "reports/io/files.h"

enum { MOST_NAMED = 6 };

/// Runs that waited for more than this share of their time get a note.
static const double BUSY_SHARE = 0.05;

typedef LIST(section) section_list;

static section_list sections_of(pool *memory, const bench_record *record) {
    section_list sections = {0};
    bench_results scene;
    for (size_t first = 0; first < record->results.count; first += scene.count) {
        scene = bench_group_from(record, &record->results.items[first], false);
        section self = {.memory = memory, .record = record};
        list_each (result, &scene)
            if (result->status != RUN_ERROR) list_add(memory, &self.results, result);
        if (self.results.count) list_add(memory, &sections, self);
    }
    return sections;
}

static void add_outcomes(const section *self, text_list *findings) {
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
    list_add(self->memory, findings,
             pool_format(self->memory, "The outcome is the same under every preset%s.", hash));
}

/// Sentences on a scene's sweeps, outcomes and screenshots.
static text_list findings_in(const section *self, const char *out) {
    pool *memory = self->memory;
    const bench_result *last = self->results.items[self->results.count - 1];
    text_list findings = {0}, pictures = {0};
    list_each (growth, &self->record->growth)
        if (text_same(growth->scene, last->scene))
            list_add(memory, &findings,
                     pool_format(memory, "Under %s, time grows as %s^%.2f, and work as %s^%.2f.",
                                 growth->preset, growth->key, growth->time_exponent, growth->key,
                                 growth->work_exponent));
    add_outcomes(self, &findings);
    list_each (shot, &last->screenshots) list_add(memory, &pictures, path_name(shot->file));
    if (!pictures.count) return findings;
    const char *folder = self->results.count == 1 ? path_folder(memory, last->screenshots.items->file)
                                                  : pool_format(memory, "%s/PRESET%s", last->scene,
                                                                *last->variant ? "/KEY=VALUE" : "");
    list_add(memory, &findings,
             pool_format(memory, "Screenshots: %s in %s/", text_some_of(memory, &pictures, MOST_NAMED),
                         path_join(memory, out, folder)));
    return findings;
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
    text_list findings = findings_in(self, out);
    list_each (finding, &findings) {
        fputs("  ", stdout);
        terminal_print_wrapped(stdout, STYLE_PLAIN, 2, *finding);
    }
    if (findings.count) putchar('\n');
}

static void print_legend(pool *memory, const bench_record *record) {
    double confidence = 1 - SIGNIFICANCE;
    list_each (result, &record->results)
        if (result->whole.confidence > 0) confidence = fmin(confidence, result->whole.confidence);
    terminal_print_wrapped(
        stdout, STYLE_FAINT, 0,
        pool_format(memory,
                    "The mean and the cost are medians over the runs, with %.0f%% intervals in brackets. "
                    "Other times are "
                    "of each frame's quickest run. over: frames above %g ms. break ms, frames, most: time in "
                    "the break queue, the frames it took and the most in one. Percentages are each phase's "
                    "share of the time.",
                    confidence * 100, record->setting.budget_ms));
    putchar('\n');
}

static void add_conditions(screen *shown, const bench_record *record) {
    pool *memory = shown->memory;
    const bench_setting *setting = &record->setting;
    if (!record->results.count && record->shard_count > 1)
        screen_add_note(
            shown, STYLE_PLAIN, NULL,
            pool_format(memory, "Shard %u/%u was dealt no scene.", record->shard, record->shard_count));
    double all_ms = 0, most_waited = 0;
    list_each (result, &record->results) {
        const bench_figures *figures = &result->whole.figures;
        all_ms += figures->frame_ms.mean;
        if (figures->frame_ms.mean > 0)
            most_waited = fmax(most_waited, figures->waited_ms.mean / figures->frame_ms.mean);
    }
    if (!text_is_set(setting->started) || all_ms == 0) return;
    if (!setting->build.optimized)
        screen_add_note(shown, STYLE_NOTICE, "note", "this build is not optimized");
    if (most_waited > BUSY_SHARE)
        screen_add_note(shown, STYLE_NOTICE, "note",
                        pool_format(memory,
                                    "the machine was busy: up to %.0f%% of a mean frame went in waiting for "
                                    "a core, and is left out",
                                    100 * most_waited));
    const char *drawing =
        setting->rendered ? pool_format(memory, "every frame drawn at %ux%u", setting->width, setting->height)
                          : "frames not drawn";
    screen_add_note(shown, STYLE_PLAIN, NULL,
                    pool_format(memory, "%s, %s, %s.", setting->machine.cpu,
                                text_count(memory, setting->threads, "thread"), drawing));
}

/// A message that starts with its file and line stays so, for editors to jump to.
static void add_error(screen *shown, char *message) {
    size_t file_length;
    workspace_hide_draft(message);
    const char *label = checks_locate_error(message, &file_length) ? NULL : "rubble";
    list_add(shown->memory, &shown->notes, (screen_note){STYLE_BAD, label, message, .is_error = true});
}

/// A message that several results share is given once.
static void add_failures(screen *shown, const bench_record *record, run_status status) {
    pool *memory = shown->memory;
    list_each (result, &record->results) {
        if (result->status != status) continue;
        text_list names = {0};
        bool is_said = false;
        list_each (other, &record->results) {
            if (other->status != status || !text_same(other->message, result->message)) continue;
            is_said |= other < result;
            list_add(memory, &names, bench_result_name(memory, other));
        }
        if (is_said) continue;
        const char *message = result->message ? result->message : "",
                   *all = text_some_of(memory, &names, MOST_NAMED);
        if (status == RUN_FAILED)
            screen_add_note(shown, STYLE_BAD, "failed", pool_format(memory, "%s: %s", all, message));
        else
            add_error(shown, pool_format(memory, "%s (%s)", message, all));
    }
}

static exit_status status_of(const bench_record *record) {
    list_each (result, &record->results)
        if (result->status == RUN_ERROR && result->error == RBL_FAULT) return EXIT_FAULT;
    if (record->status == RUN_ERROR) return EXIT_BAD_INPUT;
    return record->status == RUN_PASSED ? EXIT_ALL_WELL : EXIT_CHECK_FAILED;
}

exit_status print_bench(pool *memory, const bench_record *record, const char *out, bool verbose) {
    screen shown = {.memory = memory,
                    .verbose = verbose,
                    .verdict = &record->verdict,
                    .has_erred = record->status == RUN_ERROR,
                    .report = path_join(memory, out, "index.html")};
    add_failures(&shown, record, RUN_ERROR);
    list_each (problem, &record->problems) screen_add_note(&shown, STYLE_BAD, "failed", *problem);
    add_failures(&shown, record, RUN_FAILED);
    if (record->against.entries.count) show_verdicts(&shown, &record->against);
    section_list sections = sections_of(memory, record);
    text_list findings = !verbose && sections.count == 1 ? findings_in(sections.items, out) : (text_list){0};
    list_each (finding, &findings) screen_add_note(&shown, STYLE_PLAIN, NULL, *finding);
    add_conditions(&shown, record);
    if (!record->against.entries.count) show_overview(&shown, record);

    screen_print_verdict(&shown);
    if (verbose && sections.count) {
        list_each (each, &sections) print_section(each, out);
        print_legend(memory, record);
    }
    screen_print_rest(&shown);
    return status_of(record);
}
