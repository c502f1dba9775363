/// The tables of one scene of a benchmark, on the terminal.
#pragma once

#include "reports/timing/benchmark.h"

/// One scene's part of the output.
typedef struct {
    pool *memory;
    const bench_record *record;
    LIST(const bench_result *) results; ///< Those that were timed. At least one.
} section;

/// A result's name within its scene: "high", or in a sweep "max_debris=400 high".
const char *word_label(pool *memory, const bench_result *result);

/// Its mean as a multiple of the yardstick preset's: "0.59x". Empty if it has no rivals.
const char *word_cost(pool *memory, const bench_record *record, const bench_result *result);

/// Frame times, those of each span, counts, phases and worst frames.
void print_bench_tables(const section *self);
