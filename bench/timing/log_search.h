/// Which files `rubble report` reads.
#pragma once

#include "bench/timing/report.h"

/// The files among `def->paths` and the CSV files in its folders, each once, with run-2 before run-10. None
/// is part of the earlier output in `def->out`, which is about to be removed.
bool log_search(pool *memory, const observer *watcher, const report_def *def, text_list *logs,
                rbl_error *error);
