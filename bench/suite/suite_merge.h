/// Joins the output folders of a suite's shards into one, with one verdict.
#pragma once

#include "bench/process/workspace.h"
#include "reports/suite/suite.h"

/// A shard that is missing, doubled or of another suite is one of the result's `problems`. This fails only if
/// a folder cannot be read or written.
bool suite_merge(pool *memory, const observer *watcher, const text_list *folders, const char *out,
                 suite_record *merged, rbl_error *error);
