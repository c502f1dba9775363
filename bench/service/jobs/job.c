#include "bench/service/jobs/job.h"

const char *const job_command_names[] = {"run", "test", "bench", NULL};
const char *const job_state_names[] = {"queued", "running", "finished", "cancelled", "failed", NULL};

enum { STATUS_BAD_INPUT = 2, STATUS_FAULT = 3 };

job_end job_failure(rbl_status cause, const char *message) {
    return (job_end){JOB_FAILED, cause == RBL_FAULT ? STATUS_FAULT : STATUS_BAD_INPUT, .message = message};
}

job_end job_cancellation(void) {
    return (job_end){JOB_CANCELLED, STATUS_FAULT, .message = "the job was cancelled"};
}

/// An optional field is left out only if all its bytes are zero, and these take in `is_known`.
static const json_type known_count_json = {.kind = JSON_COUNT, .size = sizeof(known_count)};

static const json_field request_fields[] = {
    JSON_FIELD(job_request, command, JSON_CHOICE_OF(job_command_names)),
    JSON_FIELD(job_request, arguments, &json_texts),
    JSON_FIELD(job_request, directory, &json_text),
    JSON_FIELD(job_request, project, &json_text),
    JSON_FIELD(job_request, branch, &json_text),
    JSON_FIELD(job_request, commit, &json_text),
    JSON_FIELD(job_request, label, &json_text),
    {0},
};
const json_type job_request_json = JSON_RECORD_OF(job_request, request_fields);

static const json_field progress_fields[] = {
    JSON_FIELD(job_progress, label, &json_text),
    JSON_FIELD(job_progress, fraction, &json_measure),
    {0},
};
static const json_type progress_json = JSON_RECORD_OF(job_progress, progress_fields);

static const json_field job_fields[] = {
    JSON_FIELD(job_record, id, &json_large_count),
    JSON_INLINE(job_record, request, &job_request_json),
    JSON_FIELD(job_record, state, JSON_CHOICE_OF(job_state_names)),
    JSON_OPTIONAL(job_record, exit_status, &known_count_json),
    JSON_OPTIONAL(job_record, message, &json_text),
    JSON_OPTIONAL(job_record, summary, &json_text),
    JSON_OPTIONAL(job_record, trend, &trend_verdict_json),
    JSON_FIELD(job_record, attempt, &json_count),
    JSON_OPTIONAL(job_record, ahead, &known_count_json),
    JSON_OPTIONAL(job_record, progress, &progress_json),
    JSON_FIELD(job_record, submitted, &json_text),
    JSON_OPTIONAL(job_record, started, &json_text),
    JSON_OPTIONAL(job_record, ended, &json_text),
    JSON_OPTIONAL(job_record, view, &json_text),
    JSON_OPTIONAL(job_record, report, &json_text),
    {0},
};
const json_type job_json = JSON_RECORD_OF(job_record, job_fields);

static const json_field file_fields[] = {
    JSON_FIELD(job_file, path, &json_text),
    JSON_FIELD(job_file, size, &json_large_count),
    {0},
};
static const json_type file_json = JSON_RECORD_OF(job_file, file_fields);

static const json_field listing_fields[] = {
    JSON_FIELD(job_listing, files, JSON_LIST_OF(&file_json)),
    JSON_FIELD(job_listing, removed, &json_texts),
    {0},
};
const json_format job_listing_format = {"rubble.files", listing_fields};

static const json_field limit_fields[] = {
    JSON_FIELD(service_limits, request_mb, &json_count),
    JSON_FIELD(service_limits, files, &json_count),
    JSON_FIELD(service_limits, queue, &json_count),
    JSON_FIELD(service_limits, job_seconds, &json_number),
    JSON_FIELD(service_limits, job_memory_mb, &json_count),
    JSON_FIELD(service_limits, job_disk_mb, &json_count),
    JSON_FIELD(service_limits, kept_jobs, &json_count),
    JSON_FIELD(service_limits, kept_mb, &json_count),
    {0},
};
const json_type service_limits_json = JSON_RECORD_OF(service_limits, limit_fields);
