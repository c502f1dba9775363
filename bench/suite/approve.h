/// Makes baselines of the results in a suite's output folder, without running anything.
///
/// The folder may have been downloaded, so nothing that it says decides alone where a file is written.
#pragma once

#include "reports/suite/suite.h"

typedef struct {
    const char *out;
    const char *filter;    ///< A glob, which may also match "SCENE/PRESET/NAME". NULL takes all.
    const char *baselines; ///< NULL is where the suite had them.
    const char *run;       ///< The `run` that the suite must have, in hexadecimal. NULL takes any.
} approve_def;

typedef struct {
    text_list written, removed; ///< Paths of baselines.
    text_list refused;          ///< Sentences. Nothing of a refused entry is written.
    text_list left; ///< "SCENE/PRESET" of each entry that was asked for, and fails for another reason.
} approval;

/// What was written before a failure is still listed.
bool approve_results(pool *memory, const approve_def *def, approval *done, rbl_error *error);
