/// How a job's command tells the server how far it has come.
#pragma once

#include <stdbool.h>

/// Holds the server's process id. Only the process that it started reports, not those that this starts.
#define PROGRESS_VARIABLE "RUBBLE_JOB_PARENT"

enum { PROGRESS_FILENO = 3 };

/// Small enough to go through a pipe in one piece.
typedef struct {
    double fraction;
    char label[120];
} progress_note;

/// False if this process is not a job. A NULL label ends a stage, and is not sent.
bool job_progress_send(const char *label, double fraction);
