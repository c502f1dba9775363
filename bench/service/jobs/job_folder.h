/// A job's folder under --data: filled from its submission, and afterwards holding only what the job wrote.
#pragma once

#include "bench/service/api/submission.h"

#define JOBS_FOLDER "jobs"

typedef struct {
    const char *top;
    const char *files; ///< What the job takes for its whole world.
    const char *cache; ///< Mesa's compiled shaders, which the job's scenes share.
} job_folder;

job_folder job_folder_of(pool *memory, const char *data, uint64_t id);

/// Each attempt has a file of its own, so that a reader never takes one's for another's.
const char *job_folder_output(pool *memory, const job_folder *self, uint32_t attempt);

/// Removes what an earlier attempt left, first.
bool job_folder_unpack(pool *memory, const job_folder *self, const submission *job, rbl_error *error);

/// The bytes that it takes on the disk.
uint64_t job_folder_size(const job_folder *self);

/// Removes the submitted files that the job left as they were, and lists those that it removed itself. The
/// rest is on the disk when this returns.
bool job_folder_settle(pool *memory, const job_folder *self, const submission *job, text_list *removed,
                       rbl_error *error);

/// Leaves only its output.
void job_folder_discard_files(const job_folder *self);

/// Hidden ones too, sorted.
job_files job_folder_list(pool *memory, const job_folder *self);
