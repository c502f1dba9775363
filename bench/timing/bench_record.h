/// A benchmark's output folder.
#pragma once

#include "bench/process/workspace.h"
#include "reports/timing/benchmark.h"

/// The record of the other build of --against, in the format of bench.json.
#define AGAINST_FILE "against.json"

/// Makes a finished record from an outline and the timing logs in `folder`. Of the outline, and of its
/// baseline, this takes the setting, shard, plan, rules and problems, and of each result either its error or
/// its runs' logs.
bool bench_record_gather(pool *memory, const char *folder, const bench_record *outline, bench_record *record,
                         rbl_error *error);

/// Writes a finished record and its pages, and moves everything into the output folder.
bool bench_record_write(workspace *place, bench_record *record, rbl_error *error);
