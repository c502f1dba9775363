/// `rubble serve`: runs submitted jobs, and keeps their results and the history of benchmarks.
#pragma once

#include "bench/service/jobs/job.h"

typedef struct {
    const char *listen, *data;
    const char *token; ///< NULL if there is none.
    uint32_t workers;
    bool with_landlock;
    service_limits limits;

    /// Whether the command may be run with these arguments. Any thread may call it, and `log`.
    bool (*check_arguments)(pool *memory, const job_request *request, rbl_error *error);
    void (*log)(const char *line);
    void (*on_ready)(const char *url);
} service_def;

/// Serves until SIGINT, SIGTERM or SIGHUP. The calling thread must be the only one.
bool service_run(pool *memory, const service_def *def, rbl_error *error);
