/// One attempt at a job, from its submission in the database to its end there.
#pragma once

#include "bench/service/jobs/job_watch.h"
#include "bench/service/jobs/queue.h"
#include "reports/timing/benchmark.h"

typedef struct {
    job_end end;
    const bench_record *benchmark; ///< For the history, or NULL.
} job_result;

/// `watch` gives the alarm and the callback. Only a job that finishes keeps its files.
job_result job_run(pool *memory, const queue_def *def, const job_record *job, job_watch_def watch);

/// Records the end, with its benchmark. If that fails the files go, to make room, and `result` is a failure.
bool job_run_record(pool *memory, const queue_def *def, const job_record *job, job_result *result,
                    rbl_error *error);
