/// The fields of compare.json.
#include "reports/io/json.h"
#include "reports/statistics/verdicts.h"

const char *const verdict_metric_names[] = {"mean", "p95", "p99", "max", "work", "cpu", NULL};
const char *const verdict_names[] = {"unchanged", "faster", "slower", "inconclusive",
                                     "new",       "gone",   "broken", NULL};

const char *const headline_tone_names[] = {"good", "notice", "bad", NULL};

static const json_field headline_fields[] = {
    JSON_FIELD(bench_headline, tone, JSON_CHOICE_OF(headline_tone_names)),
    JSON_FIELD(bench_headline, text, &json_text),
    JSON_OPTIONAL(bench_headline, reason, &json_text),
    JSON_OPTIONAL(bench_headline, scene, &json_text),
    JSON_OPTIONAL(bench_headline, preset, &json_text),
    JSON_OPTIONAL(bench_headline, variant, &json_text),
    JSON_OPTIONAL(bench_headline, span, &json_text),
    JSON_FIELD(bench_headline, metric, JSON_CHOICE_OF(verdict_metric_names)),
    JSON_OPTIONAL(bench_headline, value, &json_mean),
    JSON_OPTIONAL(bench_headline, limit, &json_number),
    JSON_OPTIONAL(bench_headline, old_value, &json_mean),
    {0},
};
const json_type bench_headline_json = JSON_RECORD_OF(bench_headline, headline_fields);

static const json_field entry_fields[] = {
    JSON_FIELD(verdict_entry, name, &json_text),
    JSON_FIELD(verdict_entry, scene, &json_text),
    JSON_FIELD(verdict_entry, preset, &json_text),
    JSON_OPTIONAL(verdict_entry, variant, &json_text),
    JSON_OPTIONAL(verdict_entry, span, &json_text),
    JSON_FIELD(verdict_entry, verdict, JSON_CHOICE_OF(verdict_names)),
    JSON_OPTIONAL(verdict_entry, accepted, &json_bool),
    JSON_OPTIONAL(verdict_entry, unmeasured, &json_bool),
    JSON_OPTIONAL(verdict_entry, by_threshold, &json_bool),
    JSON_FIELD(verdict_entry, old_runs, &json_count),
    JSON_FIELD(verdict_entry, new_runs, &json_count),
    JSON_FIELD(verdict_entry, old_value, &json_mean),
    JSON_FIELD(verdict_entry, new_value, &json_mean),
    {"ratio", offsetof(verdict_entry, ratio.value), &json_mean, false},
    {"ratio_low", offsetof(verdict_entry, ratio.low), &json_mean, false},
    {"ratio_high", offsetof(verdict_entry, ratio.high), &json_mean, false},
    {"confidence", offsetof(verdict_entry, ratio.confidence), &json_mean, false},
    JSON_FIELD(verdict_entry, p_value, &json_number),
    JSON_OPTIONAL(verdict_entry, remark, &json_text),
    {0},
};
static const json_type entry_json = JSON_RECORD_OF(verdict_entry, entry_fields);

static const json_field rules_fields[] = {
    JSON_FIELD(verdict_rules, metric, JSON_CHOICE_OF(verdict_metric_names)),
    JSON_FIELD(verdict_rules, threshold_percent, &json_number),
    JSON_OPTIONAL(verdict_rules, accept, &json_texts),
    JSON_OPTIONAL(verdict_rules, fail_inconclusive, &json_bool),
    {0},
};
const json_type verdict_rules_json = JSON_RECORD_OF(verdict_rules, rules_fields);

static const json_field verdict_fields[] = {
    JSON_FIELD(verdict_record, passed, &json_bool),
    JSON_OPTIONAL(verdict_record, incomparable, &json_bool),
    JSON_OPTIONAL(verdict_record, verdict, &bench_headline_json),
    JSON_INLINE(verdict_record, rules, &verdict_rules_json),
    JSON_FIELD(verdict_record, interleaved, &json_bool),
    JSON_FIELD(verdict_record, entries, JSON_LIST_OF(&entry_json)),
    JSON_FIELD(verdict_record, differences, &json_texts),
    JSON_FIELD(verdict_record, problems, &json_texts),
    {0},
};
const json_type verdict_json = JSON_RECORD_OF(verdict_record, verdict_fields);
const json_format verdict_format = {"rubble.compare", verdict_fields};
