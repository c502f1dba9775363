/// What a benchmark times, and how often.
#pragma once

#include "bench/timing/benchmark.h"
#include "bench/timing/warm_up.h"

/// The old side is the build of --against, the scenes of --against-scenes, or both.
typedef enum { NEW_SIDE, OLD_SIDE, SIDE_COUNT } bench_side;

/// A scene under a preset, at one value of the sweeps.
typedef struct {
    /// So far: what it is, an error or else the paths of its runs' logs. See bench_record_gather.
    /// A side that does not have this scene and preset has no `file`.
    bench_result sides[SIDE_COUNT];
    const scene_options *options[SIDE_COUNT];
    const char *folder; ///< Within the output folder.
    warm_up warmed[SIDE_COUNT];
    bool wants_runs;
} bench_case;

typedef struct {
    LIST(bench_case) cases; ///< Of this shard. A scene's are next to each other.
    uint64_t hash;          ///< Of the scenes and options of all shards.
} bench_plan;

/// Finds and loads the scenes, and deals them out to the shards whole.
bool bench_plan_make(workspace *place, const benchmark_def *def, bench_plan *plan, rbl_error *error);

/// Sets each case's `quality`, once all are warmed up.
void bench_plan_rank_presets(bench_plan *plan);

/// The runs that every case gets, once all are warmed up.
uint32_t bench_plan_runs(const bench_plan *plan, const benchmark_def *def);

/// Sets `wants_runs` where a verdict of --against is still in doubt. False if none is.
bool bench_plan_review(bench_plan *plan, const verdict_record *so_far);
