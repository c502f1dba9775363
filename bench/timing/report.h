/// A benchmark's record and pages from timing logs and captures alone.
#pragma once

#include "bench/process/workspace.h"
#include "reports/timing/benchmark.h"

typedef struct {
    text_list paths; ///< Logs, and folders of them.
    const char *out;
    const char *scene; ///< For logs that do not name theirs. NULL names each after its file.
    double budget_ms;  ///< 0 is that of the logs, or else the default.
} report_def;

/// Nothing in `out` changes unless every log can be read.
bool report_make(pool *memory, const observer *watcher, const report_def *def, bench_record *record,
                 rbl_error *error);
