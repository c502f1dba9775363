/// Whether one benchmark is faster or slower than another, as compare.json and bench.json's `against` hold
/// it.
#pragma once

#include <stdint.h>

#include "reports/io/text.h"
#include "reports/statistics/statistics.h"

#define COMPARE_FILE "compare.json"
#define DEFAULT_THRESHOLD_PERCENT 5

typedef enum { METRIC_MEAN, METRIC_P95, METRIC_P99, METRIC_MAX, METRIC_WORK, METRIC_CPU } verdict_metric;
extern const char *const verdict_metric_names[];

typedef enum {
    VERDICT_UNCHANGED,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_INCONCLUSIVE,
    VERDICT_NEW,    ///< Only the new benchmark has it.
    VERDICT_GONE,   ///< Only the old one has.
    VERDICT_BROKEN, ///< It did not run to its end in the new one.
} verdict_kind;
extern const char *const verdict_names[];

typedef struct {
    const char *name; ///< As bench_result_name, and for a span ":SPAN" after it.
    const char *scene, *preset, *variant, *span;
    verdict_kind verdict;
    bool accepted;     ///< It would fail, but --accept names it.
    bool unmeasured;   ///< It is inconclusive because the two sides do not have the same metric.
    bool by_threshold; ///< There were too few runs for a test, so the threshold alone decided.
    uint32_t old_runs, new_runs;
    /// Medians of the metric, but the old is put on the new one's footing: by the ratio within pairs if the
    /// runs took turns, and over as many frames if the stretch has become longer.
    double old_value, new_value;
    estimate ratio;     ///< New over old. All 0 where the old is 0 or missing.
    double p_value;     ///< Corrected for the number of comparisons.
    const char *remark; ///< Such as why it is inconclusive. May be empty.
} verdict_entry;

typedef struct {
    verdict_metric metric;
    double threshold_percent;
    text_list accept; ///< Globs.
    bool fail_inconclusive;
} verdict_rules;

typedef enum { TONE_GOOD, TONE_NOTICE, TONE_BAD } headline_tone;
extern const char *const headline_tone_names[];

/// What a whole benchmark or comparison comes to, and the figure that decided it. It is worked out once and
/// stored, and every report leads with it.
typedef struct {
    headline_tone tone;
    const char *text;   ///< In a few words.
    const char *reason; ///< The figure, in a sentence. May be empty.
    /// What the reason is about. All may be empty.
    const char *scene, *preset, *variant, *span;
    verdict_metric metric;
    double value;
    double limit;     ///< The budget that `value` was held against, or 0.
    double old_value; ///< What `value` was compared with, or 0.
} bench_headline;

typedef struct {
    bool passed;
    bool incomparable; ///< It has not passed because there was nothing to compare. `problems` says why.
    verdict_rules rules;
    bool interleaved; ///< The two sides took turns, so their runs are compared in pairs.
    LIST(verdict_entry) entries;
    text_list differences;  ///< Sentences: the machines, builds, options, scenes or outcomes differ.
    text_list problems;     ///< Sentences on what fails it, besides the entries.
    bench_headline verdict; ///< Of `rubble compare`. A benchmark has its own.
} verdict_record;

extern const struct json_format verdict_format;
extern const struct json_type verdict_json, verdict_rules_json, bench_headline_json;

/// Whether an entry makes the comparison fail.
bool verdict_fails(const verdict_entry *entry, const verdict_rules *rules);

/// One that fails is worse than one that does not. Then the graver verdict is, and then the larger change.
bool verdict_is_worse(const verdict_entry *a, const verdict_entry *b, const verdict_rules *rules);

/// The entries, in the order of verdict_is_worse.
typedef LIST(const verdict_entry *) verdict_ranking;
verdict_ranking verdicts_worst_first(pool *memory, const verdict_record *record);

struct bench_record;
struct bench_span;

/// What a verdict on this metric compares: a value for each run of the span, which may be NULL.
sample verdict_sample(pool *memory, const struct bench_span *span, verdict_metric metric);

verdict_record verdicts_between(pool *memory, const struct bench_record *old, const struct bench_record *new,
                                const verdict_rules *rules, bool interleaved);
