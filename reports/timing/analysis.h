/// From timing logs to a benchmark's figures. `bench`, `merge` and `report` all come this way, so the logs
/// alone give the whole report:
///
///     bench_record record = {0};
///     for each log: analysis_add_log(memory, &record, &log);
///     analysis_finish(memory, &record, folder);
///
/// A timing log is a header and then a row a step. Its last two columns are text, with no comma, semicolon,
/// tab or double quote in them, and either may be missing:
///
/// - `events`: what happened in the frame, as words with a count if over 1: "blast hit*12 fracture*3". The
///   kinds of blow that were dealt come first, and then the types of event.
/// - `notes`: empty but in the last row, where it says what the run was. See run_notes.
#pragma once

#include "reports/timing/benchmark.h"

#define EVENTS_COLUMN "events"
#define NOTES_COLUMN "notes"

/// All that a log says besides its frames. Any of it may be zero or empty, but `scene` and `preset`.
typedef struct {
    const char *scene, *file, *preset, *variant;
    bool captured;     ///< As in bench_result.
    bool is_baseline;  ///< It is of the other build of --against.
    uint32_t position; ///< Of its result in the report. Results that tie keep the order of their first logs.
    uint32_t run;      ///< From 1. Add a result's logs in this order.
    uint32_t quality;
    run_status status;
    const char *message;
    uint64_t seed, source;
    const char *instruction_set;
    result_hashes hash;
    double setup_ms, peak_memory_mb, machine_speed;
    LIST(result_span) spans;
    bench_limits limits;
    text_list screenshots; ///< Names. NAME.png is beside the log.
    bench_setting setting;
    verdict_rules rules; ///< Of --against.
} run_notes;

/// Reads a `notes` cell that is not empty. The error names the field, but not the file.
bool run_notes_read(pool *memory, const char *cell, run_notes *notes, rbl_error *error);

const char *run_notes_cell(pool *memory, const run_notes *notes);

typedef struct {
    const char *name;     ///< As in frames.csv, such as "sim_ms".
    const double *values; ///< One a frame, all finite and none negative.
} log_column;

/// One run in memory, from whatever reader.
///
/// A frame takes `sim_ms + render_ms`; a capture gives its frame times as `sim_ms`. Without `time_s`, frames
/// end at the running sum of their times. `sim_cpu_ms`, `waited_us`, `work`, `break_work`, `debris` and
/// `particles` are used if there. Every other column that ends in "_ms", but `script_ms`, is a phase.
typedef struct {
    const char *path; ///< Within the output folder, or else as the user gave it.
    run_notes notes;
    size_t frames;
    LIST(log_column) columns;
    const char *const *events; ///< A cell a frame, NULL or empty where nothing happened. May be NULL.
} timing_log;

/// Adds a run to the result of its scene, preset and variant, which is made if need be. Nothing of `log` is
/// kept, so it may be freed at once. The first log with a `setting` gives the record's; a `budget_ms` that
/// the record already has stays.
void analysis_add_log(pool *memory, bench_record *record, const timing_log *log);

/// Works out all the rest, and the status. Screenshots are looked for in `folder`, and left out if not there.
void analysis_finish(pool *memory, bench_record *record, const char *folder);
