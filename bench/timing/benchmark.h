/// Times scenes under presets.
///
/// Each scene and preset first runs once untimed, which draws its screenshots and warms the machine's caches.
/// The timed runs follow, one at a time, each in a fresh process. They go round the presets, and the old and
/// new sides of a comparison, in turn, so that whatever else the machine does falls on all alike.
#pragma once

#include "bench/play/scene_options.h"
#include "bench/process/workspace.h"
#include "reports/timing/benchmark.h"

typedef struct {
    text_list paths;
    const scene_options *options; ///< With `out` set.
    uint32_t runs;                ///< 0 is as many as a verdict takes.
    bool renders;
    text_list sweeps;
    double budget_ms;
    uint32_t shard[2];          ///< Which, from 1, and of how many.
    const char *against;        ///< The path of another build, or NULL.
    const char *against_scenes; ///< The path of older scenes, or NULL.
    verdict_rules rules;
} benchmark_def;

/// Whether there is an old side to take turns with: another build, older scenes or both.
static inline bool benchmark_compares(const benchmark_def *def) {
    return def->against || def->against_scenes;
}

/// A scene that errs is a result; this fails only if there is nothing to time, or no way to write it down.
bool benchmark_run(pool *memory, const observer *watcher, const benchmark_def *def, bench_record *record,
                   rbl_error *error);
