/// For github-action-benchmark's tool `customSmallerIsBetter`.
#include <math.h>

#include "reports/timing/formats/bench_formats.h"

static cJSON *add_row(cJSON *rows, const char *name, const char *unit, cJSON *value) {
    cJSON *row = cJSON_CreateObject();
    cJSON_AddItemToArray(rows, row);
    cJSON_AddStringToObject(row, "name", name);
    cJSON_AddStringToObject(row, "unit", unit);
    cJSON_AddItemToObject(row, "value", value);
    return row;
}

void bench_print_github_action(const bench_page *page) {
    pool *memory = page->memory;
    cJSON *rows = cJSON_CreateArray();
    bench_entries entries = bench_entries_of(page);
    list_each (entry, &entries) {
        const bench_span *span = entry->span;
        double mean = span->figures.net_ms.mean;
        double range = fmax(span->high.net_ms.mean - mean, mean - span->low.net_ms.mean);
        const char *runs = text_count(memory, span->runs.count, "run");

        cJSON *row =
            add_row(rows, pool_format(memory, "%s mean", entry->name), "ms", bench_json_from_ms(mean));
        if (span->runs.count > 1) cJSON_AddStringToObject(row, "range", pool_format(memory, "± %.4f", range));
        cJSON_AddStringToObject(row, "extra", pool_format(memory, "median of %s", runs));

        // The action alerts on one value against the last, and a run's own p99 is too noisy for that.
        row = add_row(rows, pool_format(memory, "%s p99", entry->name), "ms",
                      bench_json_from_ms(span->quiet.frame_ms.p99));
        cJSON_AddStringToObject(row, "extra", pool_format(memory, "of each frame's least time in %s", runs));

        if (span->counts.work)
            add_row(rows, pool_format(memory, "%s work", entry->name), "units",
                    json_from_double((double)span->counts.work));
    }
    bench_print_json(page, rows);
}
