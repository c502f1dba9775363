#include "bench/service/store/trend.h"

#include <string.h>

#include "reports/statistics/wording.h"

enum { HASH_DIGITS = 40, SHORT_HASH_DIGITS = 8 };

static const json_field fields[] = {
    JSON_FIELD(trend_verdict, verdict, JSON_CHOICE_OF(verdict_names)),
    JSON_FIELD(trend_verdict, regression, &json_bool),
    JSON_FIELD(trend_verdict, summary, &json_text),
    JSON_FIELD(trend_verdict, scene, &json_text),
    JSON_FIELD(trend_verdict, span, &json_text),
    JSON_FIELD(trend_verdict, metric, JSON_CHOICE_OF(verdict_metric_names)),
    JSON_FIELD(trend_verdict, old_value, &json_mean),
    JSON_FIELD(trend_verdict, new_value, &json_mean),
    JSON_FIELD(trend_verdict, ratio, &json_mean),
    JSON_FIELD(trend_verdict, creep, &json_bool),
    JSON_FIELD(trend_verdict, since_job, &json_large_count),
    JSON_FIELD(trend_verdict, since_commit, &json_text),
    {0},
};
const json_type trend_verdict_json = JSON_RECORD_OF(trend_verdict, fields);

/// ", mean 1.00 to 3.53 ms (+253%)", or nothing where there are no two figures.
static const char *word_figures(pool *memory, const trend_verdict *self) {
    if (self->verdict == VERDICT_NEW || (self->new_value == 0 && self->ratio == 0)) return "";
    const char *change =
        self->ratio > 0 ? pool_format(memory, " (%s)", word_change(memory, self->ratio)) : "";
    return pool_format(memory, ", %s %s to %s%s%s", verdict_metric_names[self->metric],
                       word_metric(memory, self->metric, self->old_value),
                       word_metric(memory, self->metric, self->new_value),
                       self->metric == METRIC_WORK ? "" : " ms", change);
}

static const char *word_since(pool *memory, const trend_verdict *self) {
    if (!self->since_job) return "";
    const char *commit = self->since_commit, *lead = self->creep ? ", creeping since" : " since";
    if (!*commit) return pool_format(memory, "%s job %ju", lead, (uintmax_t)self->since_job);
    size_t digits = strspn(commit, "0123456789abcdef");
    return pool_format(memory, "%s %.*s%s", lead, digits < HASH_DIGITS ? (int)digits : SHORT_HASH_DIGITS,
                       commit, commit + digits);
}

/// As much of it as `rubble compare` fails and ranks an entry by.
static verdict_entry as_entry(const trend_verdict *self) {
    return (verdict_entry){
        .verdict = self->verdict, .old_runs = self->since_job != 0, .ratio.value = self->ratio};
}

void trend_complete(pool *memory, const char *name, trend_verdict *self) {
    verdict_entry entry = as_entry(self);
    self->regression = verdict_fails(&entry, &(verdict_rules){0});
    self->summary =
        pool_format(memory, "%s: %s%s%s%s", verdict_names[self->verdict], name, word_span(memory, self->span),
                    word_figures(memory, self), word_since(memory, self));
}

bool trend_outranks(const trend_verdict *a, const trend_verdict *b) {
    verdict_entry first = as_entry(a), second = as_entry(b);
    return verdict_is_worse(&first, &second, &(verdict_rules){0});
}
