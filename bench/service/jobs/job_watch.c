#include "bench/service/jobs/job_watch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/process/child.h"
#include "bench/process/clock.h"
#include "bench/service/jobs/job_output.h"
#include "bench/service/jobs/job_spawn.h"

enum { ALARM = CHANNEL_COUNT, HIGHEST_EXIT_STATUS = 3 };

/// Measuring a job that has many files takes a while, so it is then done less often: this share of the time.
static const double MEASURE_INTERVAL_S = 0.25, MEASURING_SHARE = 0.005;

typedef struct {
    const job_watch_def *def;
    job_process process;
    struct pollfd sources[CHANNEL_COUNT + 1]; ///< A channel that has ended is -1.
    int open_channels;
    int output;
    output_buffer buffers[STREAM_COUNT];
    bool is_cancelled;
    rbl_error verdict; ///< Why the job must fail.
} watcher;

static uint64_t group_resident_mb(pid_t group) {
    DIR *processes = opendir("/proc");
    if (!processes) return 0;
    uint64_t total = 0;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && getpgid(pid) == group) total += child_resident_mb(pid);
    }
    closedir(processes);
    return total;
}

static void check_disk(watcher *self) {
    uint32_t most_mb = self->def->limits->job_disk_mb;
    if (job_folder_size(self->def->folder) > bytes_in_mb(most_mb))
        rbl_fail(&self->verdict, RBL_OVER_LIMIT,
                 "the job's files and output went over the server's limit of %u MB (rubble serve --job-disk)",
                 most_mb);
}

static void check_memory(watcher *self) {
    uint32_t most_mb = self->def->limits->job_memory_mb;
    if (group_resident_mb(self->process.pid) > most_mb)
        rbl_fail(&self->verdict, RBL_OVER_LIMIT,
                 "the job went over the server's memory limit of %u MB (rubble serve --job-memory)", most_mb);
}

/// These give false once the channel has ended.
static bool take_progress(watcher *self) {
    progress_note note;
    if (read(self->sources[CHANNEL_PROGRESS].fd, &note, sizeof note) != sizeof note) return false;
    note.label[sizeof note.label - 1] = '\0';
    self->def->on_news(self->def->context, &note);
    return true;
}

static bool take_output(watcher *self, job_channel channel) {
    output_buffer *buffer = &self->buffers[channel];
    ssize_t size =
        read(self->sources[channel].fd, buffer->bytes + buffer->size, sizeof buffer->bytes - buffer->size);
    if (size > 0) buffer->size += (size_t)size;
    if (!job_output_drain(self->output, buffer, size <= 0))
        rbl_fail(&self->verdict, RBL_FAULT, "the server cannot keep the job's output: %s", strerror(errno));
    if (size > 0) self->def->on_news(self->def->context, NULL);
    return size > 0;
}

static void wait_for_news(watcher *self, double until_s) {
    if (poll(self->sources, CHANNEL_COUNT + 1, (int)ceil(fmax(0, until_s - clock_seconds()) * 1e3)) <= 0)
        return;
    self->is_cancelled = self->sources[ALARM].revents;
    for (job_channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!self->sources[channel].revents) continue;
        if (channel == CHANNEL_PROGRESS ? take_progress(self) : take_output(self, channel)) continue;
        self->sources[channel].fd = -1;
        self->open_channels--;
    }
}

static void watch(watcher *self) {
    double most_s = self->def->limits->job_seconds;
    double deadline_s = clock_seconds() + most_s, measure_s = clock_seconds() + MEASURE_INTERVAL_S;
    while (self->open_channels && !self->is_cancelled && !self->verdict.status) {
        double now_s = clock_seconds();
        if (now_s >= deadline_s) {
            rbl_fail(&self->verdict, RBL_OVER_LIMIT,
                     "the job ran past the server's time limit of %g s (rubble serve --job-timeout)", most_s);
        } else if (now_s >= measure_s) {
            double before_s = clock_read(CLOCK_THREAD_CPUTIME_ID);
            check_memory(self);
            check_disk(self);
            double spent_s = clock_read(CLOCK_THREAD_CPUTIME_ID) - before_s;
            measure_s = clock_seconds() + fmax(MEASURE_INTERVAL_S, spent_s / MEASURING_SHARE);
        } else {
            wait_for_news(self, fmin(measure_s, deadline_s));
        }
    }
}

static job_end conclude(pool *memory, watcher *self, int status) {
    if (self->is_cancelled) return job_cancellation();
    if (!self->verdict.status) check_disk(self);
    if (self->verdict.status)
        return job_failure(self->verdict.status, pool_copy(memory, self->verdict.message));
    if (WIFSIGNALED(status))
        return job_failure(RBL_FAULT, pool_format(memory, "the job's process was ended by a signal: %s",
                                                  strsignal(WTERMSIG(status))));
    if (WEXITSTATUS(status) > HIGHEST_EXIT_STATUS)
        return job_failure(RBL_FAULT, pool_format(memory, "the job's process could not run: exit status %d",
                                                  WEXITSTATUS(status)));
    return (job_end){JOB_FINISHED, .exit_status = (uint32_t)WEXITSTATUS(status)};
}

job_end job_watch(pool *memory, const job_watch_def *def) {
    watcher self = {def, .open_channels = CHANNEL_COUNT,
                    .buffers = {{.stream = STREAM_STDOUT}, {.stream = STREAM_STDERR}}};
    self.output =
        open(job_folder_output(memory, def->folder, def->attempt), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (self.output < 0)
        return job_failure(
            RBL_FAULT, pool_format(memory, "the server cannot keep the job's output: %s", strerror(errno)));
    int status = 0;
    if (job_spawn(memory, def->folder, def->job, def->with_landlock, &self.process, &self.verdict)) {
        for (int i = 0; i < CHANNEL_COUNT; i++)
            self.sources[i] = (struct pollfd){self.process.channels[i], .events = POLLIN};
        self.sources[ALARM] = (struct pollfd){def->alarm, .events = POLLIN};
        watch(&self);
        status = job_reap(&self.process);
        for (int i = 0; i < CHANNEL_COUNT; i++) close(self.process.channels[i]);
    }
    close(self.output);
    return conclude(memory, &self, status);
}
