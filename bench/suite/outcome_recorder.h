/// Gathers the outcome of a scene as it plays, in the form of a baseline.
#pragma once

#include "bench/play/play.h"
#include "reports/suite/outcome.h"

/// Call at every moment, starting from a record of zeros. It is complete after the last.
void outcome_record_moment(pool *memory, outcome_record *outcome, const player *playing);
