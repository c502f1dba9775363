#include "reports/statistics/verdicts.h"

#include <assert.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "reports/statistics/bench_differences.h"
#include "reports/statistics/wording.h"

enum { MOST_NAMED = 3 };

/// A log shows times in steps of 0.0001 ms, so two that are one step apart may be the same.
static const double LEAST_CHANGE_MS = 0.00015;

/// Neither noise nor a slower machine excuses a time that has grown to this many times the old one.
static const double GROSS_RATIO = 1.5;

static const estimate NO_DRIFT = {1, 1, 1, 1};

static const size_t metric_figures[] = {
    [METRIC_MEAN] = offsetof(distribution, mean),
    [METRIC_P95] = offsetof(distribution, p95),
    [METRIC_P99] = offsetof(distribution, p99),
    [METRIC_MAX] = offsetof(distribution, max),
};

/// An entry that waits for its p-value to be corrected.
typedef struct {
    size_t entry;
    bool is_same_sample;
    double own_p_value;  ///< Before the correction.
    estimate drift;      ///< How many times slower the machine itself had become.
    const char *lengths; ///< A remark on a stretch that has become longer, or NULL.
} trial;

typedef struct {
    pool *memory;
    verdict_record record;
    LIST(trial) trials;
    LIST(double) p_values; ///< One a trial.
} judge;

sample verdict_sample(pool *memory, const bench_span *span, verdict_metric metric) {
    if (!span || !span->runs.count) return (sample){0};
    if (metric == METRIC_CPU) return bench_sample(memory, span, offsetof(bench_figures, cpu_ms));
    if (metric != METRIC_WORK) return bench_net_sample(memory, span, metric_figures[metric]);
    double *work = pool_take(memory, sizeof *work);
    *work = (double)span->counts.work;
    return (sample){work, 1};
}

static sample machine_speeds(pool *memory, const bench_result *result) {
    LIST(double) speeds = {0};
    list_each (run, &result->whole.runs)
        if (run->machine_speed > 0) list_add(memory, &speeds, run->machine_speed);
    return (sample){speeds.items, speeds.count};
}

static estimate machine_drift(pool *memory, const bench_result *old, const bench_result *new) {
    sample before = machine_speeds(memory, old), after = machine_speeds(memory, new);
    return before.count && after.count ? ratio_between(after, before, false).ratio : NO_DRIFT;
}

static double threshold_ratio(const verdict_rules *rules) { return 1 + rules->threshold_percent / 100; }

static verdict_kind direction(double old, double new, const verdict_rules *rules) {
    if (new > old * threshold_ratio(rules)) return VERDICT_SLOWER;
    return old > new *threshold_ratio(rules) ? VERDICT_FASTER : VERDICT_UNCHANGED;
}

/// Work is counted, so it has no noise to test against.
static void judge_work(verdict_entry *entry, const verdict_rules *rules) {
    double old = entry->old_value, new = entry->new_value;
    if (old > 0) entry->ratio = (estimate){new / old, new / old, new / old, 1};
    entry->p_value = old == new;
    entry->verdict = direction(old, new, rules);
}

/// A run of Rubble's, which has a hash, may truly do no work. In any other log, 0 is a column that is
/// missing.
static bool lacks_metric(const bench_result *result, verdict_metric metric) {
    const bench_span *whole = &result->whole;
    if (metric == METRIC_CPU) return whole->counts.frames && whole->figures.cpu_ms == 0;
    return metric == METRIC_WORK &&
           (result->lacks_work || (!result->hash.state && !whole->counts.work && whole->counts.frames));
}

/// How many times as many frames the new stretch has, or 1 if it has no more. Only Rubble's own runs count,
/// which have hashes: another program's log is as long as somebody let it run.
static double lengthening(const bench_result *old, const bench_result *new, const char *span) {
    uint32_t before = bench_find_span(old, span)->counts.frames,
             after = bench_find_span(new, span)->counts.frames;
    return old->hash.state && new->hash.state &&before &&after > before ? (double)after / before : 1;
}

/// Makes the entry's ratio that of its two values, so that what is shown is what decides.
static double estimate_change(sample before, sample after, bool paired, verdict_entry *entry) {
    ratio_test test = ratio_between(before, after, paired);
    entry->ratio = test.ratio;
    entry->old_value = median_of(before).value;
    if (entry->old_value == 0) return test.p_value;
    if (paired && before.count == after.count) {
        // Pairs cancel the noise that both sides share, which two medians would let back in.
        entry->old_value = entry->new_value / test.ratio.value;
    } else {
        entry->ratio = ratio_as_shown(entry->old_value, entry->new_value, test.ratio);
    }
    return test.p_value;
}

static void add_trial(judge *self, const bench_result *old, const bench_result *new, verdict_entry *entry) {
    pool *memory = self->memory;
    verdict_metric metric = self->record.rules.metric;
    const bench_span *old_span = bench_find_span(old, entry->span),
                     *new_span = bench_find_span(new, entry->span);
    sample before = verdict_sample(memory, old_span, metric),
           after = verdict_sample(memory, new_span, metric);
    assert(before.values && after.values);
    trial pending = {.entry = self->record.entries.count,
                     .drift = self->record.interleaved ? NO_DRIFT : machine_drift(memory, old, new)};

    // Idle frames at the end lower a mean, and would hide a slowdown of the others.
    double longer = metric == METRIC_MAX ? 1 : lengthening(old, new, entry->span);
    if (longer > 1) {
        double *spread = pool_take(memory, before.count * sizeof *spread);
        for (size_t i = 0; i < before.count; i++) spread[i] = before.values[i] / longer;
        before.values = spread;
        pending.lengths =
            pool_format(memory, "it has %u frames where it had %u, so the old time is spread over as many",
                        new_span->counts.frames, old_span->counts.frames);
    }
    pending.is_same_sample =
        before.count == after.count && memcmp(before.values, after.values, after.count * sizeof(double)) == 0;
    pending.own_p_value = estimate_change(before, after, self->record.interleaved, entry);
    list_add(memory, &self->trials, pending);
    list_add(memory, &self->p_values, pending.own_p_value);
}

/// Either result may be NULL, or lack the span.
static void add_entry(judge *self, const bench_result *old, const bench_result *new, const char *span) {
    pool *memory = self->memory;
    const verdict_rules *rules = &self->record.rules;
    const bench_result *named = new ? new : old;
    const bench_span *old_span = old ? bench_find_span(old, span) : NULL;
    const bench_span *new_span = new ? bench_find_span(new, span) : NULL;
    sample before = verdict_sample(memory, old_span, rules->metric),
           after = verdict_sample(memory, new_span, rules->metric);
    verdict_entry entry = {
        .name = pool_format(memory, "%s%s%s", bench_result_name(memory, named), *span ? ":" : "", span),
        .scene = named->scene,
        .preset = named->preset,
        .variant = named->variant ? named->variant : "",
        .span = span,
        .old_runs = old_span ? (uint32_t)old_span->runs.count : 0,
        .new_runs = new_span ? (uint32_t)new_span->runs.count : 0,
        .old_value = median_of(before).value,
        .new_value = median_of(after).value,
        .p_value = 1,
        .remark = "",
    };
    bool is_time = rules->metric != METRIC_WORK;
    if (!new_span) {
        entry.verdict = VERDICT_GONE;
        if (entry.old_runs) entry.remark = "no longer timed; if that is meant, name it with --accept";
    } else if (!after.count) {
        entry.verdict = VERDICT_BROKEN;
        if (new->message) entry.remark = new->message;
    } else if (!old || !before.count) {
        entry.verdict = VERDICT_NEW;
        if (old && old->status == RUN_ERROR)
            entry.remark =
                pool_format(memory, "it did not run to its end before: %s", old->message ? old->message : "");
    } else if (lacks_metric(old, rules->metric) || lacks_metric(new, rules->metric) ||
               (old_span->counts.frames && !new_span->counts.frames) ||
               (is_time && entry.old_value > 0 && entry.new_value == 0)) {
        entry.verdict = VERDICT_INCONCLUSIVE;
        entry.unmeasured = true;
        entry.remark = "the logs of one side or both do not have this metric";
    } else if (!is_time) {
        judge_work(&entry, rules);
    } else if ((rules->metric == METRIC_P95 || rules->metric == METRIC_P99) &&
               lengthening(old, new, span) > 1) {
        entry.verdict = VERDICT_INCONCLUSIVE;
        entry.unmeasured = true;
        entry.remark =
            "it has more frames, which lowers a percentile; use another metric, or name it with --accept";
    } else {
        add_trial(self, old, new, &entry);
    }
    list_add(memory, &self->record.entries, entry);
}

static void add_entries(judge *self, const bench_result *old, const bench_result *new) {
    add_entry(self, old, new, "");
    if (!old || !new || new->status == RUN_ERROR) return;
    list_each (span, &new->spans) add_entry(self, old, new, span->name ? span->name : "");
    list_each (span, &old->spans)
        if (!bench_find_span(new, span->name)) add_entry(self, old, new, span->name);
}

static bool is_tiny(const verdict_entry *entry) {
    return fabs(entry->new_value - entry->old_value) < LEAST_CHANGE_MS;
}

static bool is_zero(const verdict_entry *entry) { return entry->old_value == 0 && entry->new_value == 0; }

static bool is_sure(estimate figure) { return figure.confidence >= 1 - SIGNIFICANCE; }

/// Whether runs of these numbers could be significant as one of so many comparisons.
static bool has_enough_runs(const judge *self, const verdict_entry *entry, size_t comparisons) {
    double least = least_p_value(entry->old_runs, entry->new_runs, self->record.interleaved);
    return least * (double)comparisons <= SIGNIFICANCE;
}

static const char *word_too_few(const judge *self, const char *instead) {
    return pool_format(self->memory, "too few runs for statistics, which take %zu a side, so %s",
                       runs_for_significance(self->trials.count, self->record.interleaved), instead);
}

/// Sets the verdict that the times alone give. `change` is where their estimate lies.
static void test_change(const judge *self, const trial *pending, verdict_kind change, verdict_entry *entry) {
    const verdict_rules *rules = &self->record.rules;
    if (!has_enough_runs(self, entry, 1)) {
        entry->verdict = change;
        entry->by_threshold = true;
        entry->remark = word_too_few(self, "the threshold alone decides");
        return;
    }
    // A correction that no runs could pass would make every change inconclusive.
    bool stands_alone = !has_enough_runs(self, entry, self->trials.count) && entry->p_value > SIGNIFICANCE;
    if (stands_alone) entry->p_value = pending->own_p_value;
    bool is_significant = entry->p_value <= SIGNIFICANCE;
    bool is_within = direction(1, entry->ratio.low, rules) == VERDICT_UNCHANGED &&
                     direction(1, entry->ratio.high, rules) == VERDICT_UNCHANGED;
    if (change != VERDICT_UNCHANGED && is_significant) {
        entry->verdict = change;
        if (stands_alone) entry->remark = word_too_few(self, "p is not corrected for the other comparisons");
    } else if (is_within || pending->is_same_sample || (is_tiny(entry) && is_significant)) {
        entry->verdict = VERDICT_UNCHANGED;
    } else if (change == VERDICT_SLOWER && entry->ratio.value >= GROSS_RATIO) {
        entry->verdict = VERDICT_SLOWER;
        entry->remark = "the runs are noisy, but the change is too large to put down to that";
    } else {
        entry->verdict = VERDICT_INCONCLUSIVE;
        entry->remark = is_significant ? "it changed, perhaps by less than the threshold"
                                       : "too noisy to tell; more runs would help";
    }
}

/// A machine that moved the same way as the times may have moved as far as the end of its interval.
static double most_explained(estimate drift, verdict_kind change) {
    if (change == VERDICT_SLOWER) return drift.value > 1 ? drift.high : 1;
    return drift.value < 1 ? drift.low : 1;
}

/// A machine whose speed has changed may make a small change, or hide a large one.
static void weigh_drift(const judge *self, estimate drift, verdict_entry *entry) {
    const verdict_rules *rules = &self->record.rules;
    verdict_kind verdict = entry->verdict;
    double ratio = entry->ratio.value;
    if (!is_sure(drift) || is_zero(entry)) return;
    if (verdict == VERDICT_SLOWER || verdict == VERDICT_FASTER) {
        if (direction(most_explained(drift, verdict), ratio, rules) == verdict) return;
        if (ratio < GROSS_RATIO) entry->verdict = VERDICT_INCONCLUSIVE;
        entry->remark = pool_format(self->memory, "the machine itself was %s; `bench --against` avoids that",
                                    verdict_names[verdict]);
    } else if (drift.high < 1 && ratio / drift.high >= fmax(GROSS_RATIO, threshold_ratio(rules))) {
        entry->verdict = VERDICT_SLOWER;
        entry->remark = pool_format(self->memory,
                                    "the machine itself was faster, and at its old speed this would be %s; "
                                    "`bench --against` avoids that",
                                    word_change(self->memory, ratio / drift.value));
    }
}

static void judge_time(const judge *self, const trial *pending, verdict_entry *entry) {
    verdict_kind change = direction(1, entry->ratio.value, &self->record.rules);
    test_change(self, pending, is_tiny(entry) ? VERDICT_UNCHANGED : change, entry);
    weigh_drift(self, pending->drift, entry);
    if (entry->old_value == 0) entry->ratio = (estimate){0};
    if (pending->lengths)
        entry->remark =
            pool_format(self->memory, "%s%s%s", pending->lengths, *entry->remark ? "; " : "", entry->remark);
}

static bool is_named_by(pool *memory, const char *glob, const verdict_entry *entry) {
    const char *pair = pool_format(memory, "%s/%s", entry->scene, entry->preset);
    const char *result = *entry->variant ? pool_format(memory, "%s/%s", pair, entry->variant) : pair;
    return fnmatch(glob, entry->scene, 0) == 0 || fnmatch(glob, pair, 0) == 0 ||
           fnmatch(glob, result, 0) == 0 || fnmatch(glob, entry->name, 0) == 0;
}

static void accept_named(pool *memory, verdict_record *record) {
    list_each (glob, &record->rules.accept) {
        bool names_any = false;
        list_each (entry, &record->entries) {
            if (!is_named_by(memory, *glob, entry)) continue;
            names_any = true;
            entry->accepted =
                entry->verdict == VERDICT_SLOWER || entry->verdict == VERDICT_GONE || entry->unmeasured;
        }
        if (!names_any)
            list_add(memory, &record->differences,
                     pool_format(memory, "--accept '%s' names nothing here", *glob));
    }
}

bool verdict_fails(const verdict_entry *entry, const verdict_rules *rules) {
    if (entry->accepted) return false;
    switch (entry->verdict) {
    case VERDICT_BROKEN:
    case VERDICT_SLOWER: return true;
    case VERDICT_GONE: return entry->old_runs > 0;
    case VERDICT_INCONCLUSIVE: return entry->unmeasured || rules->fail_inconclusive;
    default: return false;
    }
}

bool verdict_is_worse(const verdict_entry *a, const verdict_entry *b, const verdict_rules *rules) {
    static const int gravity[] = {
        [VERDICT_BROKEN] = 6, [VERDICT_SLOWER] = 5,    [VERDICT_GONE] = 4, [VERDICT_INCONCLUSIVE] = 3,
        [VERDICT_FASTER] = 2, [VERDICT_UNCHANGED] = 1, [VERDICT_NEW] = 0};
    if (verdict_fails(a, rules) != verdict_fails(b, rules)) return verdict_fails(a, rules);
    if (a->verdict != b->verdict) return gravity[a->verdict] > gravity[b->verdict];
    return a->verdict == VERDICT_FASTER ? a->ratio.value < b->ratio.value : a->ratio.value > b->ratio.value;
}

verdict_ranking verdicts_worst_first(pool *memory, const verdict_record *record) {
    verdict_ranking ranking = {0};
    list_each (entry, &record->entries) {
        list_add(memory, &ranking, entry);
        size_t place = ranking.count - 1;
        for (; place > 0 && verdict_is_worse(entry, ranking.items[place - 1], &record->rules); place--)
            ranking.items[place] = ranking.items[place - 1];
        ranking.items[place] = entry;
    }
    return ranking;
}

/// Why the comparison could not have found a slowdown, or NULL if it could.
static const char *find_obstacle(const judge *self, const bench_record *old, const bench_record *new) {
    const verdict_record *record = &self->record;
    verdict_metric metric = record->rules.metric;
    text_list unmeasured = {0};
    bool any_shared = false, any_compared = false;
    list_each (entry, &record->entries) {
        bool is_shared = entry->old_runs > 0 && entry->new_runs > 0;
        any_shared |= is_shared;
        any_compared |=
            (is_shared && !entry->unmeasured && !is_zero(entry)) || entry->verdict == VERDICT_BROKEN;
        if (entry->unmeasured && !entry->accepted) list_add(self->memory, &unmeasured, entry->name);
    }
    if (unmeasured.count)
        return pool_format(self->memory, "there is no %s to compare in the logs of %s",
                           verdict_metric_names[metric], text_some_of(self->memory, &unmeasured, MOST_NAMED));
    if (old->setting.rendered && !new->setting.rendered && metric != METRIC_WORK &&metric != METRIC_CPU)
        return "the times cannot be compared: only the old ones include drawing, from --render";
    // A shard may be dealt only new scenes. Its merge is judged as a whole.
    if (any_compared || (record->interleaved && new->shard_count > 1)) return NULL;
    return any_shared ? pool_format(self->memory, "nothing was compared: %s is 0 on both sides",
                                    verdict_metric_names[metric])
                      : "nothing was compared: no scene and preset ran in both";
}

verdict_record verdicts_between(pool *memory, const bench_record *old, const bench_record *new,
                                const verdict_rules *rules, bool interleaved) {
    judge self = {.memory = memory,
                  .record = {.rules = *rules,
                             .interleaved = interleaved,
                             .differences = bench_differences(memory, old, new)}};
    verdict_record *record = &self.record;
    list_each (result, &new->results) add_entries(&self, bench_find_result(old, result), result);
    list_each (result, &old->results)
        if (!bench_find_result(new, result)) add_entries(&self, result, NULL);

    correct_p_values(self.p_values.items, self.p_values.count);
    for (size_t i = 0; i < self.trials.count; i++) {
        verdict_entry *entry = &record->entries.items[self.trials.items[i].entry];
        entry->p_value = self.p_values.items[i];
        judge_time(&self, &self.trials.items[i], entry);
    }
    accept_named(memory, record);

    const char *obstacle = find_obstacle(&self, old, new);
    if (obstacle) list_add(memory, &record->problems, obstacle);
    record->incomparable = obstacle != NULL;
    record->passed = !obstacle;
    list_each (entry, &record->entries) record->passed &= !verdict_fails(entry, rules);
    return self.record;
}
