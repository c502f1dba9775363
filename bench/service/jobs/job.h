/// A job and the service's limits, as the API and the database give them.
#pragma once

#include "bench/service/store/trend.h"

typedef struct {
    uint32_t request_mb; ///< Of a submission's body.
    uint32_t files;      ///< In a submission.
    uint32_t queue;      ///< Jobs that wait.
    double job_seconds;
    uint32_t job_memory_mb, job_disk_mb;
    uint32_t kept_jobs, kept_mb; ///< Of those that have ended. Waiting submissions may fill `kept_mb` again.
} service_limits;

static inline uint64_t bytes_in_mb(uint32_t mb) { return (uint64_t)mb << 20; }

typedef enum { JOB_RUN, JOB_TEST, JOB_BENCH } job_command;
extern const char *const job_command_names[];

typedef enum {
    JOB_QUEUED,
    JOB_RUNNING,
    JOB_FINISHED, ///< The command ended by itself, with any exit status.
    JOB_CANCELLED,
    JOB_FAILED, ///< The service ended it, or could not run it.
} job_state;
extern const char *const job_state_names[];

static inline bool job_has_ended(job_state state) { return state >= JOB_FINISHED; }

/// What was asked for.
typedef struct {
    job_command command;
    text_list arguments;
    const char *directory;
    const char *project, *branch, *commit, *label;
} job_request;

/// How a job ended.
typedef struct {
    job_state state;
    uint32_t exit_status;
    const char *message; ///< Why it was cancelled or failed.
    const char *summary;
    const char *report; ///< Its index.html, within its files.
    text_list removed;  ///< Submitted files that it removed.
    uint64_t kept_bytes;
} job_end;

/// The end of a job that the service ended or could not run, with the exit status that goes with the cause.
job_end job_failure(rbl_status cause, const char *message);
job_end job_cancellation(void);

/// A count that is written if it is known, even when it is 0.
typedef struct {
    uint32_t value, is_known;
} known_count;

typedef struct {
    const char *label;
    double fraction;
} job_progress;

typedef struct {
    uint64_t id;
    job_request request;
    job_state state;
    known_count exit_status, ahead;
    const char *message, *summary;
    trend_verdict trend; ///< Of a bench job that added to the history.
    uint32_t attempt;
    job_progress progress;
    const char *submitted, *started, *ended;
    const char *view, *report;
} job_record;
typedef LIST(job_record) job_list;

typedef struct {
    const char *path; ///< Within the job's folder.
    uint64_t size;
} job_file;
typedef LIST(job_file) job_files;

/// What a job wrote, and the submitted files that it removed.
typedef struct {
    job_files files;
    text_list removed;
} job_listing;

extern const json_type job_json, job_request_json, service_limits_json;
extern const json_format job_listing_format;

/// Where a browser finds a job's files: this, the job's secret key, a slash and the file's path.
#define JOB_VIEW_PREFIX "/view/"
