/// Google Benchmark's JSON, as --benchmark_repetitions gives it. An iteration is a frame, and a repetition a
/// run.
#include <math.h>

#include "reports/timing/formats/bench_formats.h"

static cJSON *context_of(const bench_setting *setting) {
    cJSON *context = cJSON_CreateObject();
    cJSON_AddItemToObject(context, "date", json_from_text(setting->started));
    cJSON_AddStringToObject(context, "executable", "rubble");
    cJSON_AddNumberToObject(context, "num_cpus", setting->machine.cores);
    cJSON_AddArrayToObject(context, "caches");
    cJSON_AddStringToObject(context, "library_build_type", setting->build.optimized ? "release" : "debug");
    cJSON_AddNumberToObject(context, "json_schema_version", 1);
    cJSON_AddItemToObject(context, "cpu", json_from_text(setting->machine.cpu));
    cJSON_AddItemToObject(context, "rubble_version", json_from_text(setting->build.version));
    return context;
}

typedef struct {
    const bench_page *page;
    cJSON *rows;
    const bench_entry *entry;
    size_t index; ///< Of the entry.
} family;

static cJSON *add_row(const family *self, const char *name, const char *type) {
    uint32_t threads = self->page->record->setting.threads;
    cJSON *row = cJSON_CreateObject();
    cJSON_AddItemToArray(self->rows, row);
    cJSON_AddStringToObject(row, "name", name);
    cJSON_AddNumberToObject(row, "family_index", (double)self->index);
    cJSON_AddNumberToObject(row, "per_family_instance_index", 0);
    cJSON_AddStringToObject(row, "run_name", self->entry->name);
    cJSON_AddStringToObject(row, "run_type", type);
    cJSON_AddNumberToObject(row, "repetitions", (double)self->entry->span->runs.count);
    cJSON_AddNumberToObject(row, "threads", threads ? threads : 1);
    return row;
}

/// In nanoseconds, since compare.py shows whole units.
static void add_times(cJSON *row, size_t iterations, double real_ms, double cpu_ms) {
    cJSON_AddNumberToObject(row, "iterations", (double)iterations);
    cJSON_AddItemToObject(row, "real_time", json_from_double(bench_nanoseconds(real_ms)));
    cJSON_AddItemToObject(row, "cpu_time", json_from_double(bench_nanoseconds(cpu_ms)));
    cJSON_AddStringToObject(row, "time_unit", "ns");
}

/// A capture has no processor times, and tools divide by them.
static double cpu_ms_of(const bench_figures *figures) {
    return figures->cpu_ms > 0 ? figures->cpu_ms : figures->frame_ms.mean;
}

static void add_runs(const family *self) {
    const bench_span *span = self->entry->span;
    list_each (run, &span->runs) {
        const distribution *frame = &run->figures.frame_ms;
        cJSON *row = add_row(self, self->entry->name, "iteration");
        cJSON_AddNumberToObject(row, "repetition_index", (double)(run - span->runs.items));
        add_times(row, span->counts.frames, frame->mean, cpu_ms_of(&run->figures));
        cJSON_AddItemToObject(row, "p95_ms", bench_json_from_ms(frame->p95));
        cJSON_AddItemToObject(row, "p99_ms", bench_json_from_ms(frame->p99));
        cJSON_AddItemToObject(row, "max_ms", bench_json_from_ms(frame->max));
        cJSON_AddItemToObject(row, "work", json_from_double((double)span->counts.work));
    }
}

enum { MEAN, MEDIAN, DEVIATION, AGGREGATES };

static void aggregate(double *values, size_t count, double figures[AGGREGATES]) {
    distribution all = distribution_of(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++) squares += (values[i] - all.mean) * (values[i] - all.mean);
    figures[MEAN] = all.mean;
    figures[MEDIAN] = all.p50;
    figures[DEVIATION] = sqrt(squares / (double)(count - 1));
}

static void add_aggregates(const family *self) {
    static const char *const names[AGGREGATES] = {"mean", "median", "stddev"};
    pool *memory = self->page->memory;
    const bench_span *span = self->entry->span;
    size_t runs = span->runs.count;
    double *values = pool_take(memory, runs * sizeof *values), real[AGGREGATES], cpu[AGGREGATES];
    for (size_t i = 0; i < runs; i++) values[i] = span->runs.items[i].figures.frame_ms.mean;
    aggregate(values, runs, real);
    for (size_t i = 0; i < runs; i++) values[i] = cpu_ms_of(&span->runs.items[i].figures);
    aggregate(values, runs, cpu);

    for (size_t i = 0; i < AGGREGATES; i++) {
        cJSON *row = add_row(self, pool_format(memory, "%s_%s", self->entry->name, names[i]), "aggregate");
        cJSON_AddStringToObject(row, "aggregate_name", names[i]);
        cJSON_AddStringToObject(row, "aggregate_unit", "time");
        add_times(row, runs, real[i], cpu[i]);
    }
}

void bench_print_google_benchmark(const bench_page *page) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddItemToObject(root, "context", context_of(&page->record->setting));
    family self = {.page = page, .rows = cJSON_AddArrayToObject(root, "benchmarks")};
    bench_entries entries = bench_entries_of(page);
    for (; self.index < entries.count; self.index++) {
        self.entry = &entries.items[self.index];
        add_runs(&self);
        if (self.entry->span->runs.count > 1) add_aggregates(&self);
    }
    bench_print_json(page, root);
}
