/// What people and other tools read of a benchmark: its page, a summary for a pull request, and exports.
#pragma once

#include "reports/timing/benchmark.h"

/// Writes index.html, summary.md and exports/ into `folder`. The results must have their curves.
bool bench_pages_write(const char *folder, const bench_record *record, rbl_error *error);
