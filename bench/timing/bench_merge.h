/// Joins the shards of a benchmark.
#pragma once

#include "bench/process/workspace.h"
#include "reports/timing/benchmark.h"

/// A shard that is missing or does not belong is a problem of the record; this fails only on files.
bool bench_merge(pool *memory, const observer *watcher, const text_list *folders, const char *out,
                 bench_record *merged, rbl_error *error);
