#include "reports/bench_formats.h"
#include "reports/wording.h"

enum { MOST_PRESETS_NAMED = 4 };

static bench_headline from_verdicts(pool *memory, const verdict_record *verdicts) {
    headline_tone tone = TONE_GOOD;
    list_each (entry, &verdicts->entries)
        if (entry->verdict == VERDICT_SLOWER || entry->verdict == VERDICT_INCONCLUSIVE) tone = TONE_NOTICE;
    return (bench_headline){word_totals(memory, verdicts), verdicts->passed ? tone : TONE_BAD};
}

static size_t times_chosen(const bench_record *record, const char *preset) {
    size_t count = 0;
    list_each (choice, &record->best_presets) count += text_same(choice->preset, preset);
    return count;
}

static bench_headline from_choices(pool *memory, const bench_record *record) {
    text_list presets = {0}, tally = {0};
    list_each (choice, &record->best_presets) {
        if (text_list_has(&presets, choice->preset)) continue;
        list_add(memory, &presets, choice->preset);
        list_add(memory, &tally,
                 pool_format(memory, "%s in %s", *choice->preset ? choice->preset : "none",
                             text_count(memory, times_chosen(record, choice->preset), "case")));
    }
    size_t count = record->best_presets.count, misfits = times_chosen(record, "");
    double budget_ms = record->setting.budget_ms;
    if (misfits == count)
        return (bench_headline){pool_format(memory, "no preset fits %g ms", budget_ms), TONE_NOTICE};
    const char *best =
        presets.count == 1 ? presets.items[0] : text_some_of(memory, &tally, MOST_PRESETS_NAMED);
    return (bench_headline){pool_format(memory, "the best preset that fits %g ms is %s", budget_ms, best),
                            misfits ? TONE_NOTICE : TONE_GOOD};
}

static bench_headline from_results(pool *memory, const bench_record *record) {
    size_t count = record->results.count, fitting = 0;
    list_each (result, &record->results) fitting += result->fit.holds;
    if (!count) return (bench_headline){"nothing was timed", TONE_NOTICE};
    return (bench_headline){pool_format(memory, "%zu of %s within %g ms in every frame", fitting,
                                        text_count(memory, count, "result"), record->setting.budget_ms),
                            fitting == count ? TONE_GOOD : TONE_NOTICE};
}

bench_headline bench_headline_of(pool *memory, const bench_record *record) {
    size_t failed = 0;
    list_each (result, &record->results) failed += result->status != RUN_PASSED;
    const char *failure = failed ? pool_format(memory, "%zu of %zu failed", failed, record->results.count)
                          : record->problems.count ? "the benchmark failed"
                                                   : NULL;
    if (record->against.entries.count) {
        bench_headline verdicts = from_verdicts(memory, &record->against);
        return failure ? (bench_headline){pool_format(memory, "%s; %s", failure, verdicts.text), TONE_BAD}
                       : verdicts;
    }
    if (record->status != RUN_PASSED)
        return (bench_headline){failure ? failure : "the comparison failed", TONE_BAD};
    return record->comparisons.count ? from_choices(memory, record) : from_results(memory, record);
}
