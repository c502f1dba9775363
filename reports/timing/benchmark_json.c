/// The fields of bench.json.
#include "reports/io/json.h"
#include "reports/timing/benchmark.h"

static const json_field machine_fields[] = {
    JSON_FIELD(machine_record, cpu, &json_text),
    JSON_FIELD(machine_record, cores, &json_count),
    JSON_FIELD(machine_record, memory_mb, &json_count),
    JSON_FIELD(machine_record, system, &json_text),
    {0},
};
static const json_type machine_json = JSON_RECORD_OF(machine_record, machine_fields);

static const json_field build_fields[] = {
    JSON_FIELD(build_record, version, &json_text),
    JSON_FIELD(build_record, compiler, &json_text),
    JSON_FIELD(build_record, optimized, &json_bool),
    JSON_FIELD(build_record, id, &json_hash),
    {0},
};
static const json_type build_json = JSON_RECORD_OF(build_record, build_fields);

static const json_field distribution_fields[] = {
    JSON_FIELD(distribution, mean, &json_mean),   JSON_FIELD(distribution, p50, &json_measure),
    JSON_FIELD(distribution, p95, &json_measure), JSON_FIELD(distribution, p99, &json_measure),
    JSON_FIELD(distribution, max, &json_measure), {0},
};
static const json_type distribution_json = JSON_RECORD_OF(distribution, distribution_fields);

static const json_field setting_fields[] = {
    JSON_FIELD(bench_setting, started, &json_text),
    JSON_FIELD(bench_setting, machine, &machine_json),
    JSON_FIELD(bench_setting, build, &build_json),
    JSON_FIELD(bench_setting, threads, &json_count),
    JSON_OPTIONAL(bench_setting, params, &json_texts),
    JSON_OPTIONAL(bench_setting, sets, &json_texts),
    JSON_FIELD(bench_setting, rendered, &json_bool),
    JSON_OPTIONAL(bench_setting, width, &json_count),
    JSON_OPTIONAL(bench_setting, height, &json_count),
    JSON_FIELD(bench_setting, budget_ms, &json_number),
    {0},
};
const json_type bench_setting_json = JSON_RECORD_OF(bench_setting, setting_fields);

static const json_field figures_fields[] = {
    JSON_FIELD(bench_figures, frame_ms, &distribution_json),
    JSON_OPTIONAL(bench_figures, waited_ms, &distribution_json),
    JSON_OPTIONAL(bench_figures, net_ms, &distribution_json),
    JSON_FIELD(bench_figures, cpu_ms, &json_mean),
    JSON_FIELD(bench_figures, frames_over_budget, &json_measure),
    JSON_FIELD(bench_figures, break_work_ms, &json_measure),
    JSON_FIELD(bench_figures, worst_break_frame_ms, &json_measure),
    {0},
};
static const json_type figures_json = JSON_RECORD_OF(bench_figures, figures_fields);

static const json_field counts_fields[] = {
    JSON_FIELD(bench_counts, frames, &json_count),         JSON_FIELD(bench_counts, work, &json_large_count),
    JSON_FIELD(bench_counts, break_frames, &json_count),   JSON_FIELD(bench_counts, peak_debris, &json_count),
    JSON_FIELD(bench_counts, peak_particles, &json_count), {0},
};
static const json_type counts_json = JSON_RECORD_OF(bench_counts, counts_fields);

static const json_field run_fields[] = {
    JSON_OPTIONAL(bench_run, log, &json_text),
    JSON_INLINE(bench_run, figures, &figures_json),
    JSON_OPTIONAL(bench_run, setup_ms, &json_measure),
    JSON_OPTIONAL(bench_run, peak_memory_mb, &json_measure),
    JSON_OPTIONAL(bench_run, machine_speed, &json_measure),
    {0},
};
static const json_type run_json = JSON_RECORD_OF(bench_run, run_fields);

static const json_field spike_fields[] = {
    JSON_FIELD(bench_spike, frame, &json_count),   JSON_FIELD(bench_spike, time_s, &json_measure),
    JSON_FIELD(bench_spike, ms, &json_measure),    JSON_FIELD(bench_spike, slowest_ms, &json_measure),
    JSON_OPTIONAL(bench_spike, phase, &json_text), JSON_OPTIONAL(bench_spike, cause_frame, &json_count),
    JSON_OPTIONAL(bench_spike, cause, &json_text), {0},
};
static const json_type spike_json = JSON_RECORD_OF(bench_spike, spike_fields);

static const json_field span_fields[] = {
    JSON_OPTIONAL(bench_span, name, &json_text),
    JSON_FIELD(bench_span, from_s, &json_measure),
    JSON_FIELD(bench_span, to_s, &json_measure),
    JSON_INLINE(bench_span, counts, &counts_json),
    JSON_INLINE(bench_span, figures, &figures_json),
    JSON_FIELD(bench_span, low, &figures_json),
    JSON_FIELD(bench_span, high, &figures_json),
    JSON_FIELD(bench_span, confidence, &json_measure),
    JSON_FIELD(bench_span, quiet, &figures_json),
    JSON_FIELD(bench_span, phase_ms, &json_named),
    JSON_FIELD(bench_span, worst_frames, JSON_LIST_OF(&spike_json)),
    JSON_FIELD(bench_span, runs, JSON_LIST_OF(&run_json)),
    {0},
};
static const json_type span_json = JSON_RECORD_OF(bench_span, span_fields);

static const json_field marker_fields[] = {
    JSON_FIELD(bench_marker, frame, &json_count),
    JSON_FIELD(bench_marker, events, &json_text),
    {0},
};
const json_type bench_marker_json = JSON_RECORD_OF(bench_marker, marker_fields);

static const json_field limit_fields[] = {
    JSON_OPTIONAL(bench_limit, span, &json_text),
    JSON_OPTIONAL(bench_limit, max_ms, &json_number),
    JSON_OPTIONAL(bench_limit, p99_ms, &json_number),
    JSON_OPTIONAL(bench_limit, work, &json_large_count),
    {0},
};
const json_type bench_limit_json = JSON_RECORD_OF(bench_limit, limit_fields);

static const json_field check_fields[] = {
    JSON_FIELD(budget_check, holds, &json_bool),
    JSON_FIELD(budget_check, metric, JSON_CHOICE_OF(verdict_metric_names)),
    JSON_FIELD(budget_check, value, &json_measure),
    JSON_FIELD(budget_check, limit, &json_number),
    JSON_OPTIONAL(budget_check, span, &json_text),
    JSON_OPTIONAL(budget_check, frame, &json_count),
    {0},
};
static const json_type check_json = JSON_RECORD_OF(budget_check, check_fields);

static const json_field shot_fields[] = {
    JSON_FIELD(bench_shot, name, &json_text),
    JSON_FIELD(bench_shot, file, &json_text),
    {0},
};
static const json_type shot_json = JSON_RECORD_OF(bench_shot, shot_fields);

static const json_field result_fields[] = {
    JSON_FIELD(bench_result, scene, &json_text),
    JSON_FIELD(bench_result, file, &json_text),
    JSON_FIELD(bench_result, preset, &json_text),
    JSON_OPTIONAL(bench_result, variant, &json_text),
    JSON_OPTIONAL(bench_result, captured, &json_bool),
    JSON_OPTIONAL(bench_result, lacks_work, &json_bool),
    JSON_FIELD(bench_result, quality, &json_count),
    JSON_FIELD(bench_result, status, JSON_CHOICE_OF(run_status_names)),
    JSON_OPTIONAL(bench_result, error, JSON_CHOICE_OF(result_error_names)),
    JSON_OPTIONAL(bench_result, message, &json_text),
    JSON_FIELD(bench_result, seed, &json_seed),
    JSON_OPTIONAL(bench_result, source, &json_hash),
    JSON_FIELD(bench_result, instruction_set, &json_text),
    JSON_OPTIONAL(bench_result, hash, &result_hashes_json),
    JSON_FIELD(bench_result, setup_ms, &json_measure),
    JSON_FIELD(bench_result, peak_memory_mb, &json_measure),
    JSON_INLINE(bench_result, whole, &span_json),
    JSON_FIELD(bench_result, spans, JSON_LIST_OF(&span_json)),
    JSON_FIELD(bench_result, limits, JSON_LIST_OF(&bench_limit_json)),
    JSON_OPTIONAL(bench_result, budgets, JSON_LIST_OF(&check_json)),
    JSON_OPTIONAL(bench_result, fit, &check_json),
    JSON_FIELD(bench_result, screenshots, JSON_LIST_OF(&shot_json)),
    {0},
};
static const json_type bench_result_json = JSON_RECORD_OF(bench_result, result_fields);

static const json_field comparison_fields[] = {
    JSON_FIELD(bench_comparison, scene, &json_text),
    JSON_OPTIONAL(bench_comparison, variant, &json_text),
    JSON_FIELD(bench_comparison, preset, &json_text),
    JSON_FIELD(bench_comparison, against, &json_text),
    {"cost_ratio", offsetof(bench_comparison, cost_ratio.value), &json_mean, false},
    {"cost_ratio_low", offsetof(bench_comparison, cost_ratio.low), &json_mean, false},
    {"cost_ratio_high", offsetof(bench_comparison, cost_ratio.high), &json_mean, false},
    {"confidence", offsetof(bench_comparison, cost_ratio.confidence), &json_mean, false},
    JSON_FIELD(bench_comparison, work_ratio, &json_mean),
    JSON_FIELD(bench_comparison, outcomes_equal, &json_bool),
    {0},
};
static const json_type comparison_json = JSON_RECORD_OF(bench_comparison, comparison_fields);

static const json_field choice_fields[] = {
    JSON_FIELD(bench_choice, scene, &json_text),
    JSON_OPTIONAL(bench_choice, variant, &json_text),
    JSON_FIELD(bench_choice, preset, &json_text),
    {0},
};
static const json_type choice_json = JSON_RECORD_OF(bench_choice, choice_fields);

static const json_field growth_fields[] = {
    JSON_FIELD(bench_growth, scene, &json_text),
    JSON_FIELD(bench_growth, preset, &json_text),
    JSON_FIELD(bench_growth, key, &json_text),
    JSON_FIELD(bench_growth, time_exponent, &json_measure),
    JSON_FIELD(bench_growth, work_exponent, &json_measure),
    {0},
};
static const json_type growth_json = JSON_RECORD_OF(bench_growth, growth_fields);

static const json_field bench_fields[] = {
    JSON_FIELD(bench_record, status, JSON_CHOICE_OF(run_status_names)),
    JSON_OPTIONAL(bench_record, verdict, &bench_headline_json),
    JSON_INLINE(bench_record, setting, &bench_setting_json),
    JSON_FIELD(bench_record, shard, &json_count),
    JSON_FIELD(bench_record, shard_count, &json_count),
    JSON_OPTIONAL(bench_record, plan, &json_hash),
    JSON_FIELD(bench_record, results, JSON_LIST_OF(&bench_result_json)),
    JSON_FIELD(bench_record, comparisons, JSON_LIST_OF(&comparison_json)),
    JSON_FIELD(bench_record, best_presets, JSON_LIST_OF(&choice_json)),
    JSON_FIELD(bench_record, growth, JSON_LIST_OF(&growth_json)),
    JSON_OPTIONAL(bench_record, against, &verdict_json),
    JSON_FIELD(bench_record, problems, &json_texts),
    JSON_FIELD(bench_record, files, &json_texts),
    {0},
};
const json_format bench_format = {"rubble.bench", bench_fields};
