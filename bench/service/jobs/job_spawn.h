/// Starting a job's command: this same program, confined, in a process group of its own.
#pragma once

#include <sys/types.h>

#include "bench/service/jobs/job_folder.h"

typedef enum { CHANNEL_STDOUT, CHANNEL_STDERR, CHANNEL_PROGRESS, CHANNEL_COUNT } job_channel;

typedef struct {
    pid_t pid;                   ///< Also that of its process group.
    int channels[CHANNEL_COUNT]; ///< To read, and to close.
} job_process;

/// The kernel kills it if the calling thread ends. It sees none of the server's environment but what finds
/// libraries, so not the token.
bool job_spawn(pool *memory, const job_folder *folder, const submission *job, bool with_landlock,
               job_process *process, rbl_error *error);

/// Kills what is left of the job, and waits until it is gone. Gives the command's wait status.
int job_reap(const job_process *process);
