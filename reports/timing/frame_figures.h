/// The figures of a stretch of frames, of one run or of the per-step minimum.
#pragma once

#include <math.h>

#include "reports/timing/analysis.h"

/// From `first` up to but not including `end`, counting from 0.
typedef struct {
    size_t first, end;
} frame_range;

/// A value a frame of each. All but the first may be NULL.
typedef struct {
    const double *ms, *cpu_ms, *break_ms, *waited_ms;
} frame_times;

/// NULL if the log has none of that name.
const double *find_column(const timing_log *log, const char *name);

/// A column that is missing is all zeros.
static inline double value_at(const double *column, size_t frame) { return column ? column[frame] : 0; }

/// A frame's time, less what it waited for a core.
static inline double net_ms_at(frame_times times, size_t frame) {
    return fmax(0, times.ms[frame] - value_at(times.waited_ms, frame));
}

frame_times times_of(pool *memory, const timing_log *log);

/// Of the first `frames`, those in the span. One with no name holds them all.
frame_range frames_of(const bench_curve *curve, const bench_span *span, size_t frames);

bench_figures figures_of(frame_times times, frame_range range, double budget_ms);
bench_counts counts_of(const timing_log *log, frame_range range);
