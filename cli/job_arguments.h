/// The command lines that the service takes.
#pragma once

#include "bench/service/jobs/job.h"

/// Fails on a usage error, on a path that leads out of the job, and on what would reach beyond it.
bool job_arguments_check(pool *memory, const job_request *request, rbl_error *error);
