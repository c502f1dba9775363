/// Works out the one verdict of a benchmark or a comparison.
#pragma once

#include "reports/timing/benchmark.h"

/// Of a record that is otherwise finished. Reports read it from the record's `verdict`.
bench_headline bench_headline_of(pool *memory, const bench_record *record);

bench_headline bench_headline_of_verdicts(pool *memory, const verdict_record *verdicts);

/// A result's own verdict: "error", "failed", "over", "fits" or "best fit". Empty if it has no frame.
const char *bench_word_standing(const bench_record *record, const bench_result *result);
