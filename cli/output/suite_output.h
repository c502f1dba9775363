/// A suite's results on stdout, for `test`, `merge` and `review`.
#pragma once

#include "cli/command.h"
#include "cli/output/screen.h"
#include "reports/suite/suite.h"

/// For --verbose: one line, then all that went wrong and the baselines that were written.
void suite_output_entry(const suite_record *suite, const suite_entry *entry);

/// The verdict, as much of the reasons as fits one screen, and what to do next. With `verbose` the entries
/// have been printed already, and nothing else is left out. On GitHub Actions, annotations follow.
exit_status suite_output_verdict(pool *memory, const suite_record *suite, const char *out, bool verbose);

/// The same for the changes between two trees of baselines.
exit_status suite_output_review(pool *memory, const suite_record *changes, const char *out, bool verbose);
