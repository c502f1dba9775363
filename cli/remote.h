/// --server: a command line becomes a job of `rubble serve`, and the job's output becomes ours.
#pragma once

#include "bench/service/client/remote.h"
#include "cli/command.h"

/// The options of every command that `runs_remotely`. Their offsets are in remote_options.
extern const option remote_option_table[];

/// Fails if the line has one of those options without --server.
bool remote_check_options(const invocation *call, rbl_error *error);

/// `def` needs only what the command line does not say: the command, its record, and `options` with `out`
/// set; and for `test` and `bench` their own fields.
exit_status remote_command(const invocation *call, remote_def def);
