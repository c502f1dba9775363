/// The result of one run of a scene, as result.json holds it.
#pragma once

#include "reports/run/checks.h"
#include "rubble/error.h"

#define RESULT_FILE "result.json"

typedef struct {
    const char *name;
    const char *file; ///< Within the output folder.
    double time;      ///< Simulated seconds.
    uint32_t width, height;
} result_shot;

/// A `measure{}`. Simulated seconds.
typedef struct {
    const char *name;
    double from_s, to_s;
} result_span;

typedef struct {
    uint64_t outcome, state;
} result_hashes;

/// Milliseconds of wall time, but for `cpu_ms`.
typedef struct {
    double setup_ms;                     ///< Loading the scene and building its world.
    double sim_ms, script_ms, render_ms; ///< In all, after that.
    double worst_frame_ms;               ///< The largest `sim_ms` of a frame.
    double total_ms, cpu_ms;             ///< Of the whole process.
} result_timing;

typedef struct {
    run_status status;
    rbl_status error; ///< The kind, with RUN_ERROR.
    const char *message;
    const char *scene, *preset;
    uint64_t seed;
    text_list params, sets; ///< As the command line gave them.
    uint32_t threads;
    const char *instruction_set;

    uint32_t frames; ///< Steps taken.
    double time;     ///< Simulated seconds that they cover.
    result_hashes hash;
    named_numbers stats;
    named_numbers events; ///< How many of each type that happened.
    expectation_list expectations;
    LIST(result_shot) screenshots; ///< Those that were drawn.
    const char *renderer;
    const char *printed; ///< What the scene printed, cut short if long.

    result_timing timing;
    uint64_t work;
    uint32_t replay_departs_at; ///< The first line of a replayed log that the run did not bear out, or 0.
    double peak_memory_mb;      ///< Resident, of the whole process.
    text_list files;            ///< All else that was written into the output folder.
} run_result;

/// By rbl_status. Ends with NULL.
extern const char *const result_error_names[];

extern const struct json_format result_format;
extern const struct json_type result_json, result_hashes_json, result_span_json;

/// Marks a result as one that did not reach its end.
void result_set_error(pool *memory, run_result *result, const rbl_error *error);
