/// What the service learns from the record that a finished job wrote: result.json, suite.json or bench.json.
#pragma once

#include "bench/service/jobs/job_folder.h"
#include "reports/timing/benchmark.h"

/// Sets the end's summary and report, if there is a record. Gives that of a benchmark, and else NULL.
const bench_record *job_records_read(pool *memory, const job_folder *folder, job_command command,
                                     job_end *end);
