#include "reports/statistics/wording.h"

#include <math.h>

const char *const metric_wording[] = {
    [METRIC_MEAN] = "Mean milliseconds a frame",
    [METRIC_P95] = "p95 of milliseconds a frame",
    [METRIC_P99] = "p99 of milliseconds a frame",
    [METRIC_MAX] = "Milliseconds of the worst frame",
    [METRIC_WORK] = "Work units",
    [METRIC_CPU] = "Mean processor milliseconds a frame",
};

const char *word_ms(pool *memory, double ms) {
    return pool_format(memory, "%.*f",
                       ms == 0    ? 0
                       : ms < 0.1 ? 4
                       : ms < 1   ? 3
                       : ms < 10  ? 2
                       : ms < 100 ? 1
                                  : 0,
                       ms);
}

const char *word_ratio(pool *memory, double ratio) {
    return pool_format(memory, "%.*f", ratio < 0.01 ? 4 : ratio < 0.1 ? 3 : ratio < 10 ? 2 : 1, ratio);
}

const char *word_change(pool *memory, double ratio) {
    double percent = (ratio - 1) * 100;
    return pool_format(memory, "%+.*f%%", ratio < 2 ? 1 : 0, fabs(percent) < 0.05 ? 0 : percent);
}

const char *word_metric(pool *memory, verdict_metric metric, double value) {
    return metric == METRIC_WORK ? pool_format(memory, "%.0f", value) : word_ms(memory, value);
}

const char *word_verdict(pool *memory, const verdict_entry *entry) {
    return pool_format(memory, "%s%s", verdict_names[entry->verdict], entry->accepted ? ", accepted" : "");
}

const char *word_span(pool *memory, const char *span) {
    return text_is_set(span) ? pool_format(memory, " in %s", span) : "";
}

const char *word_totals(pool *memory, const verdict_record *record) {
    static const verdict_kind order[] = {VERDICT_BROKEN,    VERDICT_SLOWER,       VERDICT_FASTER,
                                         VERDICT_UNCHANGED, VERDICT_INCONCLUSIVE, VERDICT_NEW,
                                         VERDICT_GONE};
    text_list totals = {0};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        size_t count = 0, accepted = 0;
        list_each (entry, &record->entries) {
            count += entry->verdict == order[i];
            accepted += entry->verdict == order[i] && entry->accepted;
        }
        if (count)
            list_add(memory, &totals,
                     pool_format(memory, "%zu %s%s", count, verdict_names[order[i]],
                                 accepted ? pool_format(memory, " (%zu accepted)", accepted) : ""));
    }
    return totals.count ? text_join(memory, &totals, ", ") : "no entries";
}
