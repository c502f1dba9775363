/// The formats that bench_pages.h writes, one file each, and what they share.
#pragma once

#include "reports/io/json.h"
#include "reports/timing/benchmark.h"

typedef struct {
    pool *memory;
    FILE *stream;
    const bench_record *record;
} bench_page;

void bench_print_html(const bench_page *page);

/// Short enough for a comment on GitHub, which takes 65536 characters.
void bench_print_markdown(const bench_page *page);

void bench_print_google_benchmark(const bench_page *page);
void bench_print_github_action(const bench_page *page);
void bench_print_bencher(const bench_page *page);
void bench_print_bencher_v0(const bench_page *page);
void bench_print_trace(const bench_page *page);

/// A result, or a `measure{}` of it, that has figures.
typedef struct {
    const char *name; ///< As a verdict names it: "house/high", "house/high:blast".
    const bench_result *result;
    const bench_span *span;
} bench_entry;
typedef LIST(bench_entry) bench_entries;
bench_entries bench_entries_of(const bench_page *page);

/// With its quotes, for JSON that is too long to build before it is printed.
const char *bench_json_string(pool *memory, const char *text);

/// Prints and deletes an export.
void bench_print_json(const bench_page *page, cJSON *root);

/// Exports have times to the nanosecond, since a frame at rest takes under a microsecond.
double bench_nanoseconds(double ms);
cJSON *bench_json_from_ms(double ms);
