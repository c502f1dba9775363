/// The folder that --data names: the database, and a folder for each job. One server has it at a time.
#pragma once

#include "bench/service/store/job_store.h"

typedef struct {
    const char *path; ///< With every link resolved.
    int lock;
    database *records;
} data_folder;

/// Makes it if need be, and mends what a server that was killed left.
bool data_folder_open(pool *memory, const char *path, const service_limits *limits, data_folder *self,
                      rbl_error *error);
void data_folder_close(data_folder *self);

/// Commits a change that ended a job, and drops the oldest results to make room for this one's.
bool data_folder_commit_end(const data_folder *self, transaction *change, const service_limits *limits,
                            uint64_t id, rbl_error *error);

/// Whether a job could be taken now, found by writing to the folder and the database. The error names no
/// path.
bool data_folder_check(const data_folder *self, pool *memory, rbl_error *error);
