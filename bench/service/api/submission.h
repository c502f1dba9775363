/// The body of POST /v1/jobs: reading it, and checking that all it names stays within the job's folder.
#pragma once

#include "bench/service/jobs/job.h"

typedef struct {
    const char *path;
    const char *text, *base64; ///< As it was sent: one of them, or neither.
    const char *bytes;
    size_t size;
} submitted_file;

/// Where the job's output will be shown.
typedef struct {
    uint32_t columns; ///< 0 if not on a terminal.
    bool color, github_actions;
} job_terminal;

typedef struct {
    job_request request;
    LIST(submitted_file) files;
    text_list folders;
    const char *key; ///< NULL if it has none.
    job_terminal terminal;
} submission;

extern const json_type submission_json;

enum { SUBMISSION_MOST_FILES = 20000 };

/// It needs base64_load. `body` has a NUL after its `size` bytes. The arguments are left to
/// submission_check_path.
bool submission_read(pool *memory, const char *body, size_t size, submission *self, rbl_error *error);

/// Fails if `path`, taken from the job's working folder, leads out of the job. `what` starts the message.
bool submission_check_path(const job_request *request, const char *what, const char *path, rbl_error *error);
