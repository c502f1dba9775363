/// The one table that a benchmark prints by default: each result's verdict, and the figure behind it.
#pragma once

#include "cli/output/screen.h"
#include "reports/timing/benchmark.h"

/// Gives the screen its table, once it has its notes. If there is no room for every result, each scene gets
/// one row, and the worst come first.
void show_overview(screen *shown, const bench_record *record);
