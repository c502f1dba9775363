/// The Bencher Metric Format. A project takes one version of it: 1 if new, else 0. Its `latency` is
/// nanoseconds.
#include "reports/timing/formats/bench_formats.h"

static void add_time(cJSON *measure, const char *name, double ms) {
    cJSON_AddItemToObject(measure, name, json_from_double(bench_nanoseconds(ms)));
}

static cJSON *measures_of(const bench_span *span) {
    cJSON *measures = cJSON_CreateObject(), *latency = cJSON_AddObjectToObject(measures, "latency");
    add_time(latency, "value", span->figures.net_ms.mean);
    if (span->runs.count > 1) {
        add_time(latency, "lower_value", span->low.net_ms.mean);
        add_time(latency, "upper_value", span->high.net_ms.mean);
    }
    add_time(cJSON_AddObjectToObject(measures, "latency-p99"), "value", span->quiet.frame_ms.p99);
    if (span->counts.work)
        cJSON_AddItemToObject(cJSON_AddObjectToObject(measures, "work"), "value",
                              json_from_double((double)span->counts.work));
    return measures;
}

void bench_print_bencher(const bench_page *page) {
    cJSON *root = cJSON_CreateObject();
    bench_entries entries = bench_entries_of(page);
    list_each (entry, &entries) {
        cJSON *variant = cJSON_CreateObject();
        cJSON_AddItemToObject(variant, "measures", measures_of(entry->span));
        cJSON_AddItemToArray(cJSON_AddArrayToObject(root, entry->name), variant);
    }
    bench_print_json(page, root);
}

void bench_print_bencher_v0(const bench_page *page) {
    cJSON *root = cJSON_CreateObject();
    bench_entries entries = bench_entries_of(page);
    list_each (entry, &entries) cJSON_AddItemToObject(root, entry->name, measures_of(entry->span));
    bench_print_json(page, root);
}
