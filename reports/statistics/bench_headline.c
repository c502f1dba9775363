#include "reports/statistics/bench_headline.h"

#include <assert.h>

#include "reports/statistics/wording.h"
#include "reports/timing/budgets.h"
#include "reports/timing/preset_rivalry.h"

enum { MOST_PRESETS_NAMED = 4 };

static const char *word_caveat(const verdict_entry *entry) {
    if (entry->by_threshold) return " (too few runs for statistics)";
    return text_is_set(entry->remark) ? " (see the note)" : "";
}

static const char *word_entry(pool *memory, const verdict_record *verdicts, const verdict_entry *entry) {
    const verdict_rules *rules = &verdicts->rules;
    const char *verdict = word_verdict(memory, entry);
    if (!entry->old_runs || !entry->new_runs || entry->unmeasured)
        return pool_format(memory, "%s is %s", entry->name, verdict);
    const char *change =
        entry->ratio.value > 0 ? pool_format(memory, ", %s", word_change(memory, entry->ratio.value)) : "";
    return pool_format(
        memory, "%s is %s: %s %s to %s %s%s against a threshold of %g%%%s", entry->name, verdict,
        verdict_metric_names[rules->metric], word_metric(memory, rules->metric, entry->old_value),
        word_metric(memory, rules->metric, entry->new_value), rules->metric == METRIC_WORK ? "units" : "ms",
        change, rules->threshold_percent, word_caveat(entry));
}

bench_headline bench_headline_of_verdicts(pool *memory, const verdict_record *verdicts) {
    bench_headline headline = {.tone = verdicts->passed ? TONE_GOOD : TONE_BAD,
                               .text = verdicts->incomparable ? "the comparison could not be made"
                                                              : word_totals(memory, verdicts),
                               .metric = verdicts->rules.metric};
    verdict_ranking ranking = verdicts_worst_first(memory, verdicts);
    const verdict_entry *worst = ranking.count ? ranking.items[0] : NULL;
    if (verdicts->problems.count &&
        (verdicts->incomparable || !worst || !verdict_fails(worst, &verdicts->rules))) {
        headline.reason = verdicts->problems.items[0];
        return headline;
    }
    if (!worst) return headline;
    if (verdicts->passed && (worst->accepted || worst->verdict == VERDICT_INCONCLUSIVE))
        headline.tone = TONE_NOTICE;
    list_each (entry, &verdicts->entries) // One that erred on the old side was not compared.
        if (verdicts->passed && entry->verdict == VERDICT_NEW && text_is_set(entry->remark))
            headline.tone = TONE_NOTICE;
    headline.reason = word_entry(memory, verdicts, worst);
    headline.scene = worst->scene;
    headline.preset = worst->preset;
    headline.variant = worst->variant;
    headline.span = worst->span;
    headline.value = worst->new_value;
    headline.old_value = worst->old_value;
    return headline;
}

/// A headline that one result decides, by its failure or else by its worst frame.
static bench_headline decided_by(pool *memory, const bench_result *result, headline_tone tone,
                                 const char *text) {
    const budget_check *check = budgets_deciding(result);
    bench_headline headline = {.tone = tone,
                               .text = text,
                               .scene = result->scene,
                               .preset = result->preset,
                               .variant = result->variant};
    const char *name = bench_result_name(memory, result);
    if (result->status == RUN_ERROR)
        headline.reason = pool_format(memory, "%s did not run to its end", name);
    else
        headline.reason = pool_format(memory, "%s: %s", name,
                                      result->status == RUN_PASSED ? budget_word(memory, check)
                                      : result->message            ? result->message
                                                                   : "it failed");
    if (result->status != RUN_PASSED && check == &result->fit) return headline;
    headline.span = check->span;
    headline.metric = check->metric;
    headline.value = check->value;
    headline.limit = check->limit;
    return headline;
}

static bool has_frames(const bench_result *result) { return result->whole.counts.frames > 0; }

/// NULL if no preset fits.
static const bench_result *chosen_result(const bench_record *record, const bench_choice *choice) {
    const bench_result like = {.scene = choice->scene, .variant = choice->variant, .preset = choice->preset};
    return bench_find_result(record, &like);
}

/// "6.73 ms in blast under high".
static const char *word_fit(pool *memory, const bench_result *result) {
    return pool_format(memory, "%s ms%s under %s", budget_word_value(memory, &result->fit),
                       word_span(memory, result->fit.span), result->preset);
}

/// The result that keeps a scene from a better preset: the next one up from its best. Else the best itself.
static const bench_result *next_preset_up(const bench_record *record, const bench_choice *choice) {
    const bench_result *best = chosen_result(record, choice);
    const bench_result *next = NULL;
    list_each (result, &record->results) {
        if (!has_frames(result) || bench_find_choice(record, result) != choice) continue;
        if ((!best || preset_shows_more(result, best)) && (!next || preset_shows_more(next, result)))
            next = result;
    }
    return next ? next : best;
}

static size_t times_chosen(const bench_record *record, const char *preset) {
    size_t count = 0;
    list_each (choice, &record->best_presets) count += text_same(choice->preset, preset);
    return count;
}

static const char *word_choices(pool *memory, const bench_record *record) {
    text_list presets = {0}, tally = {0};
    list_each (choice, &record->best_presets) {
        if (text_list_has(&presets, choice->preset)) continue;
        list_add(memory, &presets, choice->preset);
        list_add(memory, &tally,
                 pool_format(memory, "%s in %s", *choice->preset ? choice->preset : "none",
                             text_count(memory, times_chosen(record, choice->preset), "case")));
    }
    double budget_ms = record->setting.budget_ms;
    if (times_chosen(record, "") == record->best_presets.count)
        return pool_format(memory, "no preset fits %g ms", budget_ms);
    return pool_format(memory, "the best preset that fits %g ms is %s", budget_ms,
                       presets.count == 1 ? presets.items[0]
                                          : text_some_of(memory, &tally, MOST_PRESETS_NAMED));
}

static const bench_result *slower_of(const bench_result *a, const bench_result *b) {
    return a && a->fit.value >= b->fit.value ? a : b;
}

static bench_headline from_choices(pool *memory, const bench_record *record) {
    const bench_result *misfit = NULL, *nearest = NULL;
    list_each (choice, &record->best_presets) {
        const bench_result **slowest = *choice->preset ? &nearest : &misfit;
        *slowest = slower_of(*slowest, next_preset_up(record, choice));
    }
    size_t captures_over = 0;
    list_each (result, &record->results) {
        if (!result->captured || result->fit.holds) continue;
        captures_over++;
        misfit = slower_of(misfit, result);
    }
    const char *text = word_choices(memory, record);
    if (captures_over)
        text = pool_format(memory, "%s; %s over", text, text_count(memory, captures_over, "capture"));
    if (misfit) return decided_by(memory, misfit, TONE_NOTICE, text);
    assert(nearest);
    bench_headline headline = decided_by(memory, nearest, TONE_GOOD, text);
    const bench_result *best = chosen_result(record, bench_find_choice(record, nearest));
    if (best != nearest)
        headline.reason = pool_format(memory, "the worst frame of %s%s%s is %s, but %s", best->scene,
                                      text_is_set(best->variant) ? " with " : "", best->variant,
                                      word_fit(memory, best), word_fit(memory, nearest));
    return headline;
}

static bench_headline from_results(pool *memory, const bench_record *record) {
    const bench_result *slowest = NULL;
    size_t count = 0, fitting = 0;
    list_each (result, &record->results) {
        if (!has_frames(result)) continue;
        count++;
        fitting += result->fit.holds;
        slowest = slower_of(slowest, result);
    }
    if (!slowest) return (bench_headline){.tone = TONE_NOTICE, .text = "nothing was timed"};
    const char *text = pool_format(memory, "%zu of %s %s %g ms", fitting == count ? count : count - fitting,
                                   text_count(memory, count, "result"), fitting == count ? "within" : "over",
                                   record->setting.budget_ms);
    return decided_by(memory, slowest, fitting == count ? TONE_GOOD : TONE_NOTICE, text);
}

/// What fails a benchmark whatever it is compared with. It has no text if nothing does.
static bench_headline from_failures(pool *memory, const bench_record *record) {
    const bench_result *worst = NULL;
    size_t failed = 0;
    list_each (result, &record->results) {
        failed += result->status != RUN_PASSED;
        if (result->status > (worst ? worst->status : RUN_PASSED)) worst = result;
    }
    if (worst)
        return decided_by(memory, worst, TONE_BAD,
                          pool_format(memory, "%zu of %zu failed", failed, record->results.count));
    if (!record->problems.count) return (bench_headline){0};
    return (bench_headline){
        .tone = TONE_BAD, .text = "the benchmark failed", .reason = record->problems.items[0]};
}

bench_headline bench_headline_of(pool *memory, const bench_record *record) {
    bench_headline failure = from_failures(memory, record);
    if (record->against.entries.count || record->against.problems.count) {
        bench_headline verdicts = bench_headline_of_verdicts(memory, &record->against);
        if (!failure.text) return verdicts;
        failure.text = pool_format(memory, "%s; %s", failure.text, verdicts.text);
    }
    if (failure.text) return failure;
    return record->comparisons.count && record->best_presets.count ? from_choices(memory, record)
                                                                   : from_results(memory, record);
}

const char *bench_word_standing(const bench_record *record, const bench_result *result) {
    if (result->status != RUN_PASSED) return run_status_names[result->status];
    if (!result->fit.holds) return has_frames(result) ? "over" : "";
    const bench_choice *choice = bench_find_choice(record, result);
    list_each (comparison, &record->comparisons)
        if (choice && text_same(choice->preset, result->preset) &&
            text_same(comparison->scene, result->scene))
            return "best fit";
    return "fits";
}
