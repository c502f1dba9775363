#include "bench/service/trend.h"

#include <math.h>
#include <string.h>

#include "reports/wording.h"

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
    if (self->metric == METRIC_WORK)
        return pool_format(memory, ", work %.0f to %.0f%s", self->old_value, self->new_value, change);
    return pool_format(memory, ", %s %s to %s ms%s", verdict_metric_names[self->metric],
                       word_ms(memory, self->old_value), word_ms(memory, self->new_value), change);
}

static const char *word_since(pool *memory, const trend_verdict *self) {
    if (!self->since_job) return "";
    const char *commit = self->since_commit, *lead = self->creep ? ", creeping since" : " since";
    if (!*commit) return pool_format(memory, "%s job %ju", lead, (uintmax_t)self->since_job);
    size_t digits = strspn(commit, "0123456789abcdef");
    return pool_format(memory, "%s %.*s%s", lead, digits < HASH_DIGITS ? (int)digits : SHORT_HASH_DIGITS,
                       commit, commit + digits);
}

void trend_complete(pool *memory, const char *name, trend_verdict *self) {
    verdict_entry entry = {.verdict = self->verdict, .old_runs = self->since_job != 0};
    self->regression = verdict_fails(&entry, &(verdict_rules){0});
    self->summary =
        pool_format(memory, "%s: %s%s%s%s", verdict_names[self->verdict], name, word_span(memory, self->span),
                    word_figures(memory, self), word_since(memory, self));
}

/// A ratio of 0 is a change from nothing.
static double size_of_change(const trend_verdict *self) {
    return self->ratio > 0 ? fabs(log(self->ratio)) : self->verdict == VERDICT_SLOWER ? INFINITY : 0;
}

bool trend_outranks(const trend_verdict *a, const trend_verdict *b) {
    static const int gravity[] = {
        [VERDICT_NEW] = 0,  [VERDICT_UNCHANGED] = 1, [VERDICT_FASTER] = 2, [VERDICT_INCONCLUSIVE] = 3,
        [VERDICT_GONE] = 4, [VERDICT_SLOWER] = 5,    [VERDICT_BROKEN] = 6};
    if (a->verdict != b->verdict) return gravity[a->verdict] > gravity[b->verdict];
    return a->verdict != VERDICT_UNCHANGED && size_of_change(a) > size_of_change(b);
}
