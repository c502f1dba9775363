/// The untimed run before a benchmark's timed ones. It draws the screenshots, and learns all that is the same
/// in every run.
#pragma once

#include "bench/play/play.h"
#include "reports/timing/benchmark.h"

typedef struct {
    run_result run; ///< Without its expectations. `message` has the first that failed.
    LIST(result_span) spans;
    bench_limits limits; ///< Of its preset.
    LIST(bench_marker) markers;
    LIST(double) settings; ///< In the order of rbl_setting_table.
} warm_up;

extern const json_format warm_up_format;

/// Plays the scene in the calling process. `def` must have a preset, and no callbacks.
warm_up warm_up_play(pool *memory, play_def def);

/// Whether a's settings show more than b's: by the first, in the order of their table, in which they differ.
bool warm_up_shows_more(const warm_up *a, const warm_up *b);

/// Leaves of a result's expectations only a `message`, so that a parent that keeps many results stays small.
void warm_up_trim(pool *memory, run_result *run);
