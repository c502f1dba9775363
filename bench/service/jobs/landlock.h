/// The kernel's confinement of a job. It holds for every reader and writer, a library's included.
#pragma once

#include "bench/service/jobs/job_folder.h"

/// Linux has it as we need it from 5.19 on, unless it is turned off.
bool landlock_is_available(void);

/// Rules that allow the job's files and cache, reading the system's libraries, and starting this program.
/// Gives their descriptor, or -1 and an error.
int landlock_rules_for(pool *memory, const job_folder *folder, rbl_error *error);

/// Binds the calling process and all that it starts. It is safe between fork and exec.
bool landlock_enforce(int rules);
