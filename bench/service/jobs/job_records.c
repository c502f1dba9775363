#include "bench/service/jobs/job_records.h"

#include <string.h>

#include "reports/io/files.h"
#include "reports/io/json.h"
#include "reports/suite/suite.h"

enum { LONGEST_SUMMARY = 200 };

static const char *summarize_run(pool *memory, const char *path) {
    run_result result = {0};
    rbl_error error;
    if (!json_read(memory, path, &result_format, &result, &error)) return NULL;
    if (result.status == RUN_ERROR) return result.message;
    size_t failed = 0;
    list_each (check, &result.expectations) failed += !check->passed;
    const char *all = text_count(memory, result.expectations.count, "expectation");
    if (failed) return pool_format(memory, "%zu of %s failed", failed, all);
    return result.expectations.count ? pool_format(memory, "%s passed", all) : "no expectations";
}

static const char *summarize_suite(pool *memory, const char *path) {
    suite_record suite = {0};
    rbl_error error;
    if (!suite_read(memory, path, &suite, &error)) return NULL;
    if (suite.problems.count) return suite.problems.items[0];
    const suite_totals *totals = &suite.totals;
    return totals->passed == totals->entries
               ? pool_format(memory, "%u passed", totals->passed)
               : pool_format(memory, "%u of %u failed", totals->entries - totals->passed, totals->entries);
}

/// Of several with that name, as under `run --film`, the one at the top speaks for all.
static const char *find_record(const job_files *files, const char *name) {
    const char *found = NULL;
    list_each (file, files)
        if (text_same(path_name(file->path), name) && (!found || strlen(file->path) < strlen(found)))
            found = file->path;
    return found;
}

const bench_record *job_records_read(pool *memory, const job_folder *folder, job_command command,
                                     job_end *end) {
    static const char *const names[] = {
        [JOB_RUN] = RESULT_FILE, [JOB_TEST] = SUITE_FILE, [JOB_BENCH] = BENCH_FILE};
    job_files files = job_folder_list(memory, folder);
    const char *record = find_record(&files, names[command]);
    if (!record) return NULL;
    const char *page = path_join(memory, path_folder(memory, record), "index.html");
    if (path_is_file(path_join(memory, folder->files, page))) end->report = page;

    const char *path = path_join(memory, folder->files, record), *summary = NULL;
    bench_record *benchmark = pool_take(memory, sizeof *benchmark);
    rbl_error error;
    bool is_benchmark = command == JOB_BENCH && json_read(memory, path, &bench_format, benchmark, &error);
    if (is_benchmark)
        summary = text_is_set(benchmark->verdict.reason)
                      ? pool_format(memory, "%s (%s)", benchmark->verdict.text, benchmark->verdict.reason)
                      : benchmark->verdict.text;
    if (command == JOB_RUN) summary = summarize_run(memory, path);
    if (command == JOB_TEST) summary = summarize_suite(memory, path);
    if (summary) end->summary = pool_format(memory, "%.*s", (int)strnlen(summary, LONGEST_SUMMARY), summary);
    return is_benchmark ? benchmark : NULL;
}
