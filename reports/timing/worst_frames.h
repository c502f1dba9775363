/// The slowest frames of a result, and what caused them.
#pragma once

#include "reports/timing/benchmark.h"

/// Fills the span's `worst_frames` from the frames `first` up to but not including `end`, counting from 0.
void worst_frames_find(pool *memory, const bench_curve *curve, size_t first, size_t end, bench_span *span);
