/// What people read of a suite: the review page, a summary for a pull request, JUnit and annotations.
#pragma once

#include <stdio.h>

#include "reports/suite/suite.h"

/// Writes index.html, summary.md and junit.xml into the suite's output folder.
bool suite_pages_write(const char *folder, const suite_record *suite, rbl_error *error);

/// Writes index.html and summary.md for the changes between two trees of baselines. An entry that failed is
/// one that changed, and its `actual` pictures are those of the new tree.
bool suite_pages_write_review(const char *folder, const suite_record *changes, rbl_error *error);

/// Prints a GitHub Actions workflow command for each failure. The caller decides whether it runs there.
void suite_pages_annotate(FILE *stream, const suite_record *suite);
