/// The workers that run jobs in the order of their ids, and what is known of a job only while it runs.
///
/// A job's state is in the database alone, and is written there before anyone is told of it.
#pragma once

#include "bench/service/api/submission.h"
#include "bench/service/store/data_folder.h"

typedef struct queue queue;

typedef struct {
    const data_folder *data;
    service_limits limits;
    uint32_t workers;
    bool with_landlock;
    void (*log)(const char *line); ///< Any thread may call it.
} queue_def;

/// It lives in `memory`, and so must `def`.
queue *queue_start(pool *memory, const queue_def *def, rbl_error *error);

/// Kills the running jobs, which the next server will run again, and ends every wait.
void queue_stop(queue *self);

/// Gives an earlier job if one has the same key. RBL_OVER_LIMIT means that the queue is full.
bool queue_submit(queue *self, pool *memory, const submission *job, const char *body, job_record *accepted,
                  bool *is_new, rbl_error *error);

/// Does nothing to a job that has ended. One that runs ends soon after.
bool queue_cancel(queue *self, pool *memory, uint64_t id, rbl_error *error);

/// If the job is running.
void queue_add_progress(queue *self, pool *memory, job_record *job);

/// A number that changes when any job changes its state, or this one has output or progress. Take it before
/// looking at the job, and nothing is missed.
uint64_t queue_news(queue *self, uint64_t id);

/// Waits for other news than `seen`. False at the deadline, by clock_seconds, or once the queue is stopped.
bool queue_wait(queue *self, uint64_t id, uint64_t seen, double deadline_s);
