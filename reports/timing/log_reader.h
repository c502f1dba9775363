/// Reads frame times: Rubble's timing logs, and PresentMon's captures of other programs.
#pragma once

#include "reports/timing/analysis.h"

typedef LIST(timing_log) timing_logs;

/// Gives one log, or for a capture one for each process and swap chain, whose `notes.preset` names it.
/// `notes.scene` is NULL unless the file has notes. Errors name the file, the line and the cause.
bool log_read(pool *memory, const char *path, timing_logs *logs, rbl_error *error);

/// Whether a header that log_read knows is missing from a file that can be read. Folders hold other CSV files
/// too.
bool log_is_other_table(const char *path);
