/// A pool of threads that share out a loop. Which thread takes which items is left to chance, so an item's
/// result must depend on nothing that another item of the same loop writes. Jobs never allocate.
#pragma once

#include "core/base/heap.h"

typedef struct rbl_jobs rbl_jobs;

/// Does items `begin` to below `end`. `worker` is below rbl_jobs_threads, and picks scratch space.
typedef void rbl_job(void *context, uint32_t begin, uint32_t end, uint32_t worker);

/// `threads` includes the caller's. The others start when a loop first needs them; if the system refuses
/// one, the rest do its share. With a host's scheduler none starts, and its tasks stand in for them.
rbl_jobs *rbl_jobs_create(rbl_heap *heap, uint32_t threads, rbl_scheduler scheduler);

/// Stops the threads. The pool's memory goes with its heap.
void rbl_jobs_stop(rbl_jobs *jobs);

uint32_t rbl_jobs_threads(const rbl_jobs *jobs);

/// Runs `job` over `count` items, `grain` at a time, and returns when all are done.
void rbl_jobs_run(rbl_jobs *jobs, uint32_t count, uint32_t grain, rbl_job *job, void *context);
