/// The jobs in the database.
#pragma once

#include "bench/service/jobs/job.h"
#include "bench/service/store/database.h"

typedef LIST(uint64_t) job_ids;

/// `key` may be NULL. Gives the new job's id.
uint64_t job_store_add(transaction *change, const job_request *request, const char *key, const char *body);

/// These give a job's id, or 0 if there is none.
uint64_t job_store_find_key(transaction *within, const char *key);
uint64_t job_store_find_view_key(transaction *within, const char *view_key);
uint64_t job_store_first_queued(transaction *within);

/// Its id is 0 if there is no such job. It has no progress.
job_record job_store_get(transaction *within, uint64_t id);

typedef struct {
    const char *state, *command; ///< By name. NULL is any.
    uint64_t before;             ///< Only lower ids.
    uint32_t limit;
} job_filter;

/// Newest first.
job_list job_store_list(transaction *within, const job_filter *filter);

uint32_t job_store_count(transaction *within, job_state state);

/// Of the submissions that wait.
uint64_t job_store_queued_bytes(transaction *within);

/// The text that was submitted, until the job ends. Else NULL.
char *job_store_submission(transaction *within, uint64_t id);

text_list job_store_removed_files(transaction *within, uint64_t id);

/// False if the job is no longer queued.
bool job_store_start(transaction *change, uint64_t id);

/// Makes a running job wait for its turn again.
void job_store_requeue(transaction *change, uint64_t id);

void job_store_end(transaction *change, uint64_t id, const job_end *end);

/// At start-up: requeues the jobs that were running. One that has seen the server die too often fails
/// instead, since it may be the cause.
void job_store_recover(transaction *change);

/// Forgets the jobs that ended longest ago, until the rest are within the limits. `spared` stays in any case.
job_ids job_store_drop_oldest(transaction *change, const service_limits *limits, uint64_t spared);
