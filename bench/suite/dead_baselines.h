/// Baselines that no scene uses any more.
#pragma once

#include "bench/play/survey.h"
#include "reports/suite/suite.h"

/// Sets the suite's `dead_baselines`, and with `prune` removes them. A scene that has gone and left its
/// baselines is one of the suite's `problems` until they are pruned.
///
/// Only what this run proves dead is listed. It proves nothing of another suite's baselines, of those
/// recorded with other options, or of those of an entry that failed or did not run.
bool dead_baselines_find(pool *memory, const survey *found, const scene_options *options, bool prune,
                         suite_record *suite, rbl_error *error);
