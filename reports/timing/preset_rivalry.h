/// A scene's results beside each other: preset against preset, and along a sweep.
#pragma once

#include "reports/timing/benchmark.h"

/// Fills a record's comparisons, best presets and growth, and leaves out screenshots that are not in
/// `folder`. Presets whose outcomes differ become problems. The results must be added up and in order.
void preset_rivalry_judge(pool *memory, bench_record *record, const char *folder);

/// Whether a's preset is the better of two of one scene.
bool preset_shows_more(const bench_result *a, const bench_result *b);
