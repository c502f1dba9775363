#include "bench/timing/bench_record.h"

#include "reports/io/files.h"
#include "reports/timing/formats/bench_pages.h"
#include "reports/timing/log_reader.h"

/// For a log that has no notes of its own: a capture, a user's log, or the frames.csv of `rubble run`.
static run_notes notes_of(pool *scratch, const bench_result *result, const bench_run *run) {
    run_notes notes = {.file = result->file,
                       .captured = result->captured,
                       .status = result->status,
                       .message = result->message,
                       .seed = result->seed,
                       .source = result->source,
                       .quality = result->quality,
                       .instruction_set = result->instruction_set,
                       .hash = result->hash,
                       .setup_ms = run->setup_ms,
                       .peak_memory_mb = run->peak_memory_mb};
    list_each (shot, &result->screenshots) list_add(scratch, &notes.screenshots, shot->name);
    return notes;
}

static bool add_log(pool *memory, const char *folder, const bench_result *result, const bench_run *run,
                    uint32_t position, bench_record *record, rbl_error *error) {
    const char *file = run->log;
    pool scratch = {0};
    timing_logs logs = {0};
    bool ok = true;
    if (!text_is_set(file)) { // A scene that takes no step has no row to put its notes in.
        list_add(&scratch, &logs, (timing_log){0});
    } else if (path_stays_below(file)) {
        ok = log_read(&scratch, path_join(&scratch, folder, file), &logs, error);
    } else {
        ok = rbl_fail(error, RBL_BAD_INPUT, "the log %s is not in its benchmark's folder", file);
    }
    for (size_t i = 0; ok && i < logs.count; i++) {
        timing_log *log = &logs.items[i];
        // A capture holds the frames of several results.
        if (result->captured && !text_same(log->notes.preset, result->preset)) continue;
        if (!text_is_set(log->notes.scene)) log->notes = notes_of(&scratch, result, run);
        log->path = file;
        log->notes.scene = result->scene;
        log->notes.preset = result->preset;
        log->notes.variant = result->variant;
        log->notes.position = position;
        log->notes.is_baseline = false;
        analysis_add_log(memory, record, log);
    }
    pool_free(&scratch);
    return ok;
}

static bool gather_results(pool *memory, const char *folder, const bench_record *outline,
                           bench_record *record, rbl_error *error) {
    *record = (bench_record){.setting = outline->setting};
    for (uint32_t position = 0; position < outline->results.count; position++) {
        bench_result result = outline->results.items[position];
        result.position = position;
        if (result.status == RUN_ERROR) {
            result.variant = result.variant ? result.variant : "";
            list_add(memory, &record->results, result);
            continue;
        }
        list_each (run, &result.whole.runs)
            if (!add_log(memory, folder, &result, run, position, record, error)) return false;
    }
    return true;
}

bool bench_record_gather(pool *memory, const char *folder, const bench_record *outline, bench_record *record,
                         rbl_error *error) {
    if (!gather_results(memory, folder, outline, record, error)) return false;
    record->shard = outline->shard;
    record->shard_count = outline->shard_count;
    record->plan = outline->plan;
    record->problems = outline->problems;
    if (outline->baseline) {
        record->against.rules = outline->against.rules;
        record->baseline = pool_take(memory, sizeof *record->baseline);
        if (!gather_results(memory, folder, outline->baseline, record->baseline, error)) return false;
        record->baseline->shard = outline->shard;
        record->baseline->shard_count = outline->shard_count;
        record->baseline->plan = outline->plan;
    }
    analysis_finish(memory, record, folder);
    return true;
}

bool bench_record_write(workspace *place, bench_record *record, rbl_error *error) {
    if (record->baseline &&
        !json_write(workspace_draft_path(place, AGAINST_FILE), &bench_format, record->baseline, error))
        return false;
    return bench_pages_write(place->draft, record, error) &&
           workspace_publish(place, record, &record->files, error);
}
