/// What differs between two benchmarks besides their times.
#pragma once

#include "reports/timing/benchmark.h"

/// Sentences on their machines, builds, options, scenes and outcomes. None if all are the same.
text_list bench_differences(pool *memory, const bench_record *old, const bench_record *new);

/// The options that change what is timed, as they are typed: "--threads 1 --param floors=3".
const char *bench_word_options(pool *memory, const bench_setting *setting);
