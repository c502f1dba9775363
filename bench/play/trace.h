/// A run's hashes at every moment, in a scratch file, for another run to hold itself to as it goes.
///
/// Each part's hash is kept too, when it changes. The second run can then name the part that differs at the
/// moment when it does, which a third run might never repeat.
#pragma once

#include <stdio.h>

#include "reports/io/pool.h"
#include "rubble/query.h"

/// Start from the pool and an open stream.
typedef struct {
    pool *memory;
    FILE *stream;
    LIST(uint64_t) part_hashes; ///< As of the last moment, by id less one.
} trace;

void trace_write_moment(trace *self, const rbl_world *world, bool is_last);

typedef enum {
    TRACE_SAME,
    TRACE_LENGTH_DIFFERS, ///< One run ends here, and the other does not.
    TRACE_OUTCOME_DIFFERS,
    TRACE_SHOW_DIFFERS, ///< The outcome does not.
} trace_verdict;

/// Reads the next moment and compares the world with it. If the outcome differs, `part` is the first that
/// does, which may be one that only the other run has, or null if the difference lies elsewhere.
trace_verdict trace_compare_moment(trace *self, const rbl_world *world, bool is_last, rbl_part_id *part);
