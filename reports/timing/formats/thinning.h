/// Fewer frames, for files that a browser must open. Of each stretch the slowest frame stays, so no spike is
/// lost.
#pragma once

#include "reports/timing/benchmark.h"

/// The most frames that a curve may keep, so that those of a record and its baseline keep about `total` in
/// all. Short curves stay whole, and the long ones share what is left.
size_t thinning_limit(const bench_record *record, size_t total);

typedef struct {
    size_t stride;              ///< Frames in a stretch. 1 if all are kept.
    LIST(size_t) frames;        ///< Indices into the curve.
    LIST(bench_marker) markers; ///< At most one a stretch: the slowest frame's, or else the first.
} thinned_curve;

thinned_curve thinning_apply(pool *memory, const bench_curve *curve, size_t limit);
