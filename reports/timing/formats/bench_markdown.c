/// A benchmark's summary.md, in GitHub's Markdown.
#include "reports/io/markdown.h"
#include "reports/statistics/bench_headline.h"
#include "reports/statistics/wording.h"
#include "reports/timing/budgets.h"
#include "reports/timing/formats/bench_formats.h"

/// No row starts past FULL_BYTES, which leaves room for the longest row and the closing lines.
enum { MOST_VERDICTS = 25, MOST_OPEN_TABLES = 3, FULL_BYTES = 60000 };

static void print_text(const bench_page *page, const char *text) {
    markdown_print_text(page->memory, page->stream, text);
}

static bool is_full(const bench_page *page) { return ftell(page->stream) > FULL_BYTES; }

static void print_heading(const bench_page *page) {
    static const char *const signs[] = {[TONE_GOOD] = "✅", [TONE_NOTICE] = "⚠️", [TONE_BAD] = "❌"};
    const bench_record *record = page->record;
    const bench_setting *setting = &record->setting;
    fprintf(page->stream, "## %s Rubble: ", signs[record->verdict.tone]);
    print_text(page, record->verdict.text);
    fputc('\n', page->stream);
    if (text_is_set(record->verdict.reason)) {
        fputs("\n**Why:** ", page->stream);
        print_text(page, record->verdict.reason);
        fputc('\n', page->stream);
    }
    if (!text_is_set(setting->started)) return;

    if (setting->rendered)
        fprintf(page->stream, "\nEvery frame was drawn, at %ux%u. ", setting->width, setting->height);
    else
        fputs("\nSimulation only: frames were not drawn. ", page->stream);
    print_text(page, setting->machine.cpu);
    fprintf(page->stream, ", %s.", text_count(page->memory, setting->threads, "thread"));
    if (record->shard_count > 1)
        fprintf(page->stream, " Shard %u of %u.", record->shard, record->shard_count);
    fputc('\n', page->stream);
}

static void print_problems(const bench_page *page) {
    text_list problems = {0};
    list_each (problem, &page->record->problems) list_add(page->memory, &problems, *problem);
    list_each (problem, &page->record->against.problems) list_add(page->memory, &problems, *problem);
    list_each (result, &page->record->results)
        if (result->status != RUN_PASSED)
            list_add(page->memory, &problems,
                     pool_format(page->memory, "%s: %s", bench_result_name(page->memory, result),
                                 result->message ? result->message : ""));
    markdown_print_list(page->memory, page->stream, "Problems", &problems);
}

static const char *word_value(const bench_page *page, double value, uint32_t runs) {
    return runs ? word_metric(page->memory, page->record->against.rules.metric, value) : "";
}

static void print_verdict(const bench_page *page, const verdict_entry *entry) {
    pool *memory = page->memory;
    const verdict_rules *rules = &page->record->against.rules;
    estimate ratio = entry->ratio;
    fputs("| ", page->stream);
    print_text(page, entry->name);
    fprintf(page->stream, verdict_fails(entry, rules) ? " | **%s**" : " | %s", word_verdict(memory, entry));
    if (text_is_set(entry->remark)) fputs(": ", page->stream);
    print_text(page, entry->remark);
    fprintf(page->stream, " | %s | %s | %s | ", word_value(page, entry->old_value, entry->old_runs),
            word_value(page, entry->new_value, entry->new_runs),
            ratio.value > 0 ? word_change(memory, ratio.value) : "");
    if (rules->metric != METRIC_WORK && ratio.confidence >= 1 - SIGNIFICANCE)
        fprintf(page->stream, "%s to %s", word_change(memory, ratio.low), word_change(memory, ratio.high));
    fputs(" |\n", page->stream);
}

static void print_verdicts(const bench_page *page) {
    const verdict_record *verdicts = &page->record->against;
    if (!verdicts->entries.count) return;
    fprintf(page->stream,
            "\n%s. A change counts from %g%%.\n\n"
            "| | Verdict | Old | New | Change | 95%% interval |\n|---|---|--:|--:|--:|--:|\n",
            metric_wording[verdicts->rules.metric], verdicts->rules.threshold_percent);
    verdict_ranking ranking = verdicts_worst_first(page->memory, verdicts);
    size_t rows = ranking.count;
    for (size_t i = 0; i < rows && i < MOST_VERDICTS; i++) print_verdict(page, ranking.items[i]);
    if (rows > MOST_VERDICTS) fprintf(page->stream, "| and %zu more | | | | | |\n", rows - MOST_VERDICTS);
    markdown_print_list(page->memory, page->stream, "What else differs", &verdicts->differences);
}

static const char *word_cost(const bench_page *page, const bench_result *result, bool has_rivals) {
    const bench_comparison *comparison = bench_find_comparison(page->record, result);
    if (!comparison) return has_rivals && !result->captured ? "1×" : "";
    return comparison->cost_ratio.value > 0
               ? pool_format(page->memory, "%s×", word_ratio(page->memory, comparison->cost_ratio.value))
               : "";
}

/// "40.0 in blast, frame 18, mostly debris".
static void print_worst_frame(const bench_page *page, const bench_result *result, const bench_span *span) {
    pool *memory = page->memory;
    if (!span->worst_frames.count) return;
    const bench_spike *spike = span->worst_frames.items;
    print_text(page, pool_format(memory, "%s%s, frame %u%s%s",
                                 budget_word_worst_frame(memory, span, page->record->setting.budget_ms),
                                 span == &result->whole ? word_span(memory, result->fit.span) : "",
                                 spike->frame, text_is_set(spike->phase) ? ", mostly " : "", spike->phase));
}

static void print_row(const bench_page *page, const bench_result *result, const bench_span *span,
                      bool has_rivals) {
    pool *memory = page->memory;
    bool is_whole = span == &result->whole;
    const char *standing = is_whole ? bench_word_standing(page->record, result) : "";
    const distribution *quiet = &span->quiet.frame_ms;
    fputs(is_whole ? "| " : "| ↳ ", page->stream);
    print_text(page, is_whole ? result->preset : span->name);
    fprintf(page->stream, !*standing || text_same(standing, "fits") ? " | %s | " : " | **%s** | ", standing);
    print_worst_frame(page, result, span);
    fprintf(page->stream, " | %s", word_ms(memory, span->figures.net_ms.mean));
    if (span->confidence > 0)
        fprintf(page->stream, " (%s–%s)", word_ms(memory, span->low.net_ms.mean),
                word_ms(memory, span->high.net_ms.mean));
    fprintf(page->stream, " | %s | %s | %s | %.0f of %u | %s |\n", word_ms(memory, quiet->p50),
            word_ms(memory, quiet->p95), word_ms(memory, quiet->p99), span->quiet.frames_over_budget,
            span->counts.frames, is_whole ? word_cost(page, result, has_rivals) : "");
}

/// False if there was no room for all of it.
static bool print_group(const bench_page *page, const bench_results *group) {
    const bench_result *first = group->items;
    bool has_rivals = false;
    list_each (result, group) has_rivals |= bench_find_comparison(page->record, result) != NULL;
    fputs("\n### ", page->stream);
    print_text(page, text_is_set(first->variant)
                         ? pool_format(page->memory, "%s with %s", first->scene, first->variant)
                         : first->scene);
    fprintf(page->stream,
            "\n\n| %s | Verdict | Worst frame | Mean | p50 | p95 | p99 | Over %g ms | Cost "
            "|\n|---|---|---|--:|--:|--:|--:|--:|--:|\n",
            first->captured ? "Process" : "Preset", page->record->setting.budget_ms);
    list_each (result, group) {
        for (size_t i = 0; result->whole.runs.count && i <= result->spans.count; i++) {
            if (is_full(page)) return false;
            print_row(page, result, i ? &result->spans.items[i - 1] : &result->whole, has_rivals);
        }
    }
    return true;
}

static void print_results(const bench_page *page) {
    const bench_record *record = page->record;
    LIST(bench_results) groups = {0};
    bench_results group;
    for (size_t first = 0; first < record->results.count; first += group.count) {
        group = bench_group_from(record, &record->results.items[first], true);
        bool was_timed = false;
        list_each (result, &group) was_timed |= result->whole.runs.count > 0;
        if (was_timed) list_add(page->memory, &groups, group);
    }
    if (!groups.count) return;

    bool is_folded = groups.count > MOST_OPEN_TABLES || record->against.entries.count;
    if (is_folded) fputs("\n<details><summary>Frame times</summary>\n", page->stream);
    size_t printed = 0;
    while (printed < groups.count && !is_full(page) && print_group(page, &groups.items[printed])) printed++;
    if (printed < groups.count)
        fprintf(page->stream, "\nThere is no room here for %s.\n",
                text_count(page->memory, groups.count - printed, "more table"));
    fputs("\nTimes are milliseconds. The mean is the median over the runs, with its interval. The others are "
          "of each frame's quickest run.\n",
          page->stream);
    if (is_folded) fputs("\n</details>\n", page->stream);
}

void bench_print_markdown(const bench_page *page) {
    print_heading(page);
    print_problems(page);
    print_verdicts(page);
    print_results(page);
    fputs("\nOpen `index.html` to see every frame.\n", page->stream);
}
