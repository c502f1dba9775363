#include "reports/run/result.h"

#include "reports/io/json.h"

const char *const result_error_names[] = {[RBL_OK] = "none",
                                          [RBL_BAD_INPUT] = "bad_input",
                                          [RBL_OVER_LIMIT] = "over_limit",
                                          [RBL_FAULT] = "fault",
                                          NULL};

static const json_field shot_fields[] = {
    JSON_FIELD(result_shot, name, &json_text),    JSON_FIELD(result_shot, file, &json_text),
    JSON_FIELD(result_shot, time, &json_measure), JSON_FIELD(result_shot, width, &json_count),
    JSON_FIELD(result_shot, height, &json_count), {0},
};
static const json_type shot_json = JSON_RECORD_OF(result_shot, shot_fields);

static const json_field span_fields[] = {
    JSON_FIELD(result_span, name, &json_text),
    JSON_FIELD(result_span, from_s, &json_number),
    JSON_FIELD(result_span, to_s, &json_number),
    {0},
};
const json_type result_span_json = JSON_RECORD_OF(result_span, span_fields);

static const json_field hash_fields[] = {
    JSON_FIELD(result_hashes, outcome, &json_hash),
    JSON_FIELD(result_hashes, state, &json_hash),
    {0},
};
const json_type result_hashes_json = JSON_RECORD_OF(result_hashes, hash_fields);

static const json_field timing_fields[] = {
    JSON_FIELD(result_timing, setup_ms, &json_measure),
    JSON_FIELD(result_timing, sim_ms, &json_measure),
    JSON_FIELD(result_timing, script_ms, &json_measure),
    JSON_FIELD(result_timing, render_ms, &json_measure),
    JSON_FIELD(result_timing, worst_frame_ms, &json_measure),
    JSON_FIELD(result_timing, total_ms, &json_measure),
    JSON_FIELD(result_timing, cpu_ms, &json_measure),
    {0},
};
static const json_type timing_json = JSON_RECORD_OF(result_timing, timing_fields);

static const json_field result_fields[] = {
    JSON_FIELD(run_result, status, JSON_CHOICE_OF(run_status_names)),
    JSON_OPTIONAL(run_result, error, JSON_CHOICE_OF(result_error_names)),
    JSON_OPTIONAL(run_result, message, &json_text),
    JSON_FIELD(run_result, scene, &json_text),
    JSON_FIELD(run_result, preset, &json_text),
    JSON_FIELD(run_result, seed, &json_seed),
    JSON_OPTIONAL(run_result, params, &json_texts),
    JSON_OPTIONAL(run_result, sets, &json_texts),
    JSON_FIELD(run_result, threads, &json_count),
    JSON_OPTIONAL(run_result, instruction_set, &json_text),
    JSON_FIELD(run_result, frames, &json_count),
    JSON_FIELD(run_result, time, &json_measure),
    JSON_OPTIONAL(run_result, hash, &result_hashes_json),
    JSON_FIELD(run_result, stats, &json_named),
    JSON_FIELD(run_result, events, &json_named),
    JSON_FIELD(run_result, expectations, JSON_LIST_OF(&expectation_json)),
    JSON_FIELD(run_result, screenshots, JSON_LIST_OF(&shot_json)),
    JSON_OPTIONAL(run_result, renderer, &json_text),
    JSON_OPTIONAL(run_result, printed, &json_text),
    JSON_FIELD(run_result, timing, &timing_json),
    JSON_FIELD(run_result, work, &json_large_count),
    JSON_OPTIONAL(run_result, replay_departs_at, &json_count),
    JSON_FIELD(run_result, peak_memory_mb, &json_measure),
    JSON_FIELD(run_result, files, &json_texts),
    {0},
};
const json_type result_json = JSON_RECORD_OF(run_result, result_fields);
const json_format result_format = {"rubble.result", result_fields};

void result_set_error(pool *memory, run_result *result, const rbl_error *error) {
    result->status = RUN_ERROR;
    result->error = error->status;
    result->message = pool_copy(memory, error->message);
}
