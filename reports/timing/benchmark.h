/// The results of a benchmark, as bench.json holds them. Times are milliseconds.
#pragma once

#include "reports/run/result.h"
#include "reports/statistics/statistics.h"
#include "reports/statistics/verdicts.h"

#define BENCH_FILE "bench.json"
#define DEFAULT_BUDGET_MS 16.67

typedef struct {
    const char *cpu, *system;
    uint32_t cores, memory_mb;
} machine_record;

typedef struct {
    const char *version, *compiler;
    bool optimized;
    uint64_t id; ///< A hash of the binary.
} build_record;

/// How a benchmark's runs were made.
typedef struct {
    const char *started;
    machine_record machine;
    build_record build;
    uint32_t threads;
    text_list params, sets;
    bool rendered;          ///< Every frame was drawn, and its time counts.
    uint32_t width, height; ///< Of those pictures.
    double budget_ms;       ///< For one frame.
} bench_setting;

/// What is measured of a run, or of a span of it. All are doubles.
typedef struct {
    distribution frame_ms;  ///< Of each frame's `sim_ms + render_ms`.
    distribution waited_ms; ///< What waiting for a core added to each of those.
    distribution net_ms;    ///< Of each frame less its wait. Older files lack it: see bench_net_sample.
    double cpu_ms;          ///< The mean of `sim_cpu_ms`.
    double frames_over_budget;
    double break_work_ms;        ///< In the break queue, in all.
    double worst_break_frame_ms; ///< The most that it took of one frame.
} bench_figures;

/// What is counted of a run, or of a span of it. Every run of a scene and preset gives the same.
typedef struct {
    uint32_t frames;
    uint64_t work;
    uint32_t break_frames; ///< Those in which the break queue worked.
    uint32_t peak_debris, peak_particles;
} bench_counts;

typedef struct {
    const char *log; ///< Within the output folder. A span's runs leave out all but `figures`.
    bench_figures figures;
    double setup_ms, peak_memory_mb;
    double machine_speed; ///< See machine_speed(). 0 if unknown.
} bench_run;

/// One of the slowest frames, by its least time in any run.
typedef struct {
    uint32_t frame;    ///< From 1.
    double time_s, ms; ///< `ms` is that least time.
    double slowest_ms; ///< Its most in any run. What lies between the two is noise.
    const char *phase; ///< That took most of it. May be empty.
    /// The frame, this one or an earlier, whose events set that phase to work, and its `events` cell. 0 and
    /// empty if there were none.
    uint32_t cause_frame;
    const char *cause;
} bench_spike;

/// The figures of a stretch of frames: a whole scene, or a `measure{}` of it.
typedef struct bench_span {
    const char *name;    ///< Of a `measure{}`.
    double from_s, to_s; ///< It holds the frames that end after `from_s`, and by `to_s`.
    size_t first_frame;  ///< In the curve, from 0. It is not in bench.json.
    bench_counts counts;
    bench_figures figures;          ///< The median of each over the runs.
    bench_figures low, high;        ///< The ends of each median's confidence interval.
    double confidence;              ///< Of those: 0.95 or more from six runs up, and 0 for one run.
    bench_figures quiet;            ///< Of the per-step minimum: the run that a quiet machine would give.
    named_numbers phase_ms;         ///< The mean frame of `quiet`, by phase.
    LIST(bench_spike) worst_frames; ///< Worst first.
    LIST(bench_run) runs;
} bench_span;

typedef struct {
    const char *name; ///< Its column, without "_ms".
    double *ms;       ///< One a frame.
} bench_phase;

/// A frame in which something happened.
typedef struct {
    uint32_t frame;     ///< From 1.
    const char *events; ///< Its `events` cell, such as "blast hit*12 fracture*3".
} bench_marker;

/// A result frame by frame. It is not in bench.json: it comes from the timing logs.
typedef struct {
    size_t frames;  ///< In each array. Of runs that differ in length, the first one's.
    double *time_s; ///< At the frame's end.
    double *min_ms; ///< The quiet frame: its least time in any run, less what it waited for a core.
    double *max_ms; ///< Its most in any run, with the wait.
    double *cpu_ms; ///< From the run in which that frame was quickest.
    LIST(bench_phase)
    phases; ///< From that same run, so they add up to `min_ms`. "render" is one. A capture has none.
    LIST(bench_marker) markers;
    double *break_ms; ///< The "break" phase, but 0 where the queue was idle.
} bench_curve;

/// A `budget{}` of the scene's. A limit of 0 is none.
typedef struct {
    const char *span;      ///< The `measure{}` that it is for. Empty is the whole scene.
    double max_ms, p99_ms; ///< Held against `quiet`, so that noise cannot fail them.
    uint64_t work;
} bench_limit;
typedef LIST(bench_limit) bench_limits;

/// A figure beside the most that it may be.
typedef struct {
    bool holds;
    verdict_metric metric; ///< The worst quiet frame, the quiet p99, or work.
    double value, limit;
    /// The `measure{}` that the figure is of, or in which the worst frame lies. May be empty.
    const char *span;
    uint32_t frame; ///< The worst one, from 1. 0 for the other metrics.
} budget_check;

typedef struct {
    const char *name;
    const char *file; ///< Within the output folder.
} bench_shot;

/// One scene under one preset, at one value of a sweep; or one process and swap chain of a capture.
typedef struct {
    const char *scene, *file, *preset;
    const char *variant; ///< The value of a sweep, as "max_debris=400". Else empty.
    bool captured;       ///< Another program's frames: it has no hashes, work, phases or rival presets.
    bool lacks_work;     ///< A log of it has no such column.
    uint32_t quality;    ///< A preset's rank among its scene's, by what it shows. The best has the highest.
    uint32_t position;   ///< See run_notes. It is not in bench.json.
    run_status status;
    rbl_status error;    ///< The kind, with RUN_ERROR.
    const char *message; ///< Why it did not pass.
    uint64_t seed;
    uint64_t source; ///< A hash of the scene's files.
    const char *instruction_set;
    result_hashes hash;
    bench_span whole; ///< In bench.json its fields are the result's own. No runs with RUN_ERROR.
    double setup_ms, peak_memory_mb; ///< Medians.
    LIST(bench_span) spans;
    bench_limits limits;
    LIST(budget_check) budgets; ///< One for each figure that `limits` bound.
    budget_check fit;           ///< Its worst quiet frame against the benchmark's `budget_ms`.
    LIST(bench_shot) screenshots;
    bench_curve curve;
} bench_result;

/// A preset beside another, on one scene and variant.
typedef struct {
    const char *scene, *variant, *preset, *against;
    estimate cost_ratio; ///< Of their runs' mean frame times. All 0 if the other's is 0.
    double work_ratio;
    bool outcomes_equal;
} bench_comparison;

/// The best preset that fits the budget, on one scene and variant. A preset fits if its `fit` and all
/// its `budgets` hold.
typedef struct {
    const char *scene, *variant;
    const char *preset; ///< Empty if none fits.
} bench_choice;

/// How cost follows a swept number: as that number to this power. 1 is in proportion, and 0 is not at all.
typedef struct {
    const char *scene, *preset, *key;
    double time_exponent, work_exponent;
} bench_growth;

typedef struct bench_record {
    run_status status;
    bench_headline verdict;      ///< All 0 in a file of the first release.
    bench_setting setting;       ///< In bench.json its fields are the record's own.
    uint32_t shard, shard_count; ///< From 1. A whole or merged benchmark is 1 of 1.
    uint64_t plan;               ///< Stands for the scenes and options, which shards must share.
    LIST(bench_result) results;  ///< A scene's are next to each other, and within them a variant's.
    LIST(bench_comparison) comparisons;
    LIST(bench_choice) best_presets;
    LIST(bench_growth) growth;
    verdict_record against; ///< Of --against. Else it has no entries.
    text_list problems;     ///< Sentences on what fails it, besides the results' own messages.
    text_list files;        ///< All else that was written into the output folder.

    struct bench_record *baseline; ///< The other build of --against, or NULL. It is not in this bench.json.
} bench_record;

extern const struct json_format bench_format;
extern const struct json_type bench_setting_json, bench_limit_json, bench_marker_json;

/// "house/high", or in a sweep "house/high/max_debris=400".
const char *bench_result_name(pool *memory, const bench_result *result);

/// Results that are next to each other in a record.
typedef LIST(bench_result) bench_results;

/// `first` and those after it that are of its scene, and with `by_variant` of its variant too.
bench_results bench_group_from(const bench_record *record, bench_result *first, bool by_variant);

/// The result of the same scene, preset and variant as `like`, or NULL.
bench_result *bench_find_result(const bench_record *record, const bench_result *like);

/// NULL if the result has no span of that name. An empty name is the whole scene.
bench_span *bench_find_span(const bench_result *result, const char *name);

/// One figure of each of a span's runs. `figure` is its offset in bench_figures.
sample bench_sample(pool *memory, const bench_span *span, size_t figure);

/// The same for a figure of `frame_ms`, less its `waited_ms`. `figure` is its offset in a distribution.
sample bench_net_sample(pool *memory, const bench_span *span, size_t figure);

/// The best preset of a result's scene and variant. NULL for a capture, and where nothing was timed.
const bench_choice *bench_find_choice(const bench_record *record, const bench_result *result);

/// NULL for the preset that the others are compared with.
const bench_comparison *bench_find_comparison(const bench_record *record, const bench_result *result);
