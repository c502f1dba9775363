/// Running a job's command to its end: keeping what it prints, and holding it to the limits.
#pragma once

#include "bench/service/jobs/job_folder.h"
#include "bench/service/jobs/job_progress.h"

typedef struct {
    const job_folder *folder; ///< Unpacked.
    const submission *job;
    uint32_t attempt;
    const service_limits *limits;
    bool with_landlock;
    int alarm; ///< The job is cancelled when this can be read.

    /// There is more output, if `note` is NULL, or else progress.
    void (*on_news)(void *context, const progress_note *note);
    void *context;
} job_watch_def;

/// Sets the state, exit status and message. None of the job's processes is left.
job_end job_watch(pool *memory, const job_watch_def *def);
