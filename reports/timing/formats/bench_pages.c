#include "reports/timing/formats/bench_pages.h"

#include <math.h>

#include "render-headless/files/whole_file.h"
#include "reports/io/files.h"
#include "reports/timing/formats/bench_formats.h"

static const double NS_PER_MS = 1e6;

static const struct {
    const char *file;
    void (*print)(const bench_page *page);
} formats[] = {
    {"index.html", bench_print_html},
    {"summary.md", bench_print_markdown},
    {"exports/google-benchmark.json", bench_print_google_benchmark},
    {"exports/github-action-benchmark.json", bench_print_github_action},
    {"exports/bencher.json", bench_print_bencher},
    {"exports/bencher-v0.json", bench_print_bencher_v0},
    {"exports/trace.json", bench_print_trace},
};

bool bench_pages_write(const char *folder, const bench_record *record, rbl_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof formats / sizeof *formats; i++) {
        pool memory = {0};
        whole_file file;
        ok = whole_file_open(&file, path_join(&memory, folder, formats[i].file), error);
        if (ok) formats[i].print(&(bench_page){&memory, file.stream, record});
        ok = ok && whole_file_commit(&file, error);
        pool_free(&memory);
    }
    return ok;
}

bench_entries bench_entries_of(const bench_page *page) {
    bench_entries entries = {0};
    list_each (result, &page->record->results) {
        if (!result->whole.runs.count) continue;
        const char *name = text_as_utf8(page->memory, bench_result_name(page->memory, result));
        list_add(page->memory, &entries, (bench_entry){name, result, &result->whole});
        list_each (span, &result->spans) {
            const char *span_name =
                pool_format(page->memory, "%s:%s", name, text_as_utf8(page->memory, span->name));
            if (span->counts.frames) list_add(page->memory, &entries, (bench_entry){span_name, result, span});
        }
    }
    return entries;
}

const char *bench_json_string(pool *memory, const char *text) {
    cJSON *item = json_from_text(text);
    char *json = cJSON_PrintUnformatted(item);
    const char *copy = pool_copy(memory, json ? json : "\"\"");
    cJSON_free(json);
    cJSON_Delete(item);
    return copy;
}

void bench_print_json(const bench_page *page, cJSON *root) {
    char *text = cJSON_Print(root);
    if (text) fprintf(page->stream, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(root);
}

double bench_nanoseconds(double ms) { return round(ms * NS_PER_MS); }

cJSON *bench_json_from_ms(double ms) { return json_from_double(bench_nanoseconds(ms) / NS_PER_MS); }
