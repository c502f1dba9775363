/// Jobs in child processes, under a watchdog, so that a hang or a crash is one failed job.
///
/// The parent never loads a scene or a GL library, so forking is always safe.
#pragma once

#include "bench/play/scene_options.h"
#include "bench/process/workspace.h"

/// How a child's process ended, and what it used.
typedef struct {
    rbl_error error; ///< RBL_OK if it gave its answer.
    uint32_t steps_taken;
    double wall_s, cpu_s, peak_memory_mb;
} child_end;

typedef struct {
    const char *label;           ///< For the progress bar.
    const scene_options *limits; ///< Of each job.
    size_t count;
    uint32_t parallel; ///< Jobs at a time. They start in order.

    const json_format *answer_format;
    size_t answer_size;

    /// Runs in the child. `answer` starts as all zeros.
    void (*work)(void *context, size_t job, pool *memory, void *answer);
    /// Runs in the parent. `answer` lives in the workspace's pool, and is all zeros if `end` holds an error.
    void (*done)(void *context, size_t job, void *answer, const child_end *end);
    void *context;
    const bool *enough; ///< If not NULL, no job starts once it is true.
} child_batch;

/// Fails if a signal came or no process could be started. No child is left either way.
bool child_run_batch(workspace *place, const child_batch *batch, rbl_error *error);

typedef enum { CHILD_BUSY, CHILD_IN_SCRIPT, CHILD_DRAWING } child_activity;

/// These tell the parent what the calling child is doing. Outside a child they do nothing.
void child_note_activity(child_activity activity);
void child_note_step(uint32_t step, uint32_t steps);

/// The memory that a process holds. 0 if it is gone.
uint64_t child_resident_mb(pid_t pid);

/// The error for a job that is past its time limit.
bool child_fail_timeout(const scene_options *limits, rbl_error *error);
