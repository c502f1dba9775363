#include "bench/service/jobs/job_progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/process/clock.h"

/// Each note wakes the server and every client that follows the job, and a benchmark wants quiet.
static const double INTERVAL_S = 0.25;

bool job_progress_send(const char *label, double fraction) {
    static double sent_s;
    const char *server = getenv(PROGRESS_VARIABLE);
    if (!server || strtol(server, NULL, 10) != getppid()) return false;
    if (!label || clock_seconds() < sent_s + INTERVAL_S) return true;
    progress_note note = {.fraction = fraction};
    snprintf(note.label, sizeof note.label, "%s", label);
    if (write(PROGRESS_FILENO, &note, sizeof note) > 0) sent_s = clock_seconds();
    return true;
}
