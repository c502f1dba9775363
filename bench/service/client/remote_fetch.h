/// Brings a finished job's files here: its output folder, and what it did to the baselines.
#pragma once

#include "bench/service/client/remote_api.h"
#include "bench/service/client/remote_gather.h"

/// The server is not trusted. If it names a file that the command could not have written, nothing is changed.
bool remote_fetch(const remote_api *api, workspace *place, const remote_def *def, remote_inputs *inputs,
                  uint64_t job, rbl_error *error);
