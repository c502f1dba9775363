/// A benchmark on the terminal.
#pragma once

#include "cli/command.h"
#include "cli/output/screen.h"
#include "reports/timing/benchmark.h"

/// Prints a finished record that was written into the folder `out`, and gives the exit status that goes with
/// it.
exit_status print_bench(pool *memory, const bench_record *record, const char *out, bool verbose);
