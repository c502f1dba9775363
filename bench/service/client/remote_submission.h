/// The body of the request that submits a job.
#pragma once

#include "bench/service/client/remote_gather.h"

/// Gives JSON. Files past the server's limits are refused before any is read. A second request with the same
/// body gives the same job.
const char *remote_submission(pool *memory, const remote_def *def, const remote_tree *tree,
                              service_limits limits, rbl_error *error);
