#include "bench/process/child.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "bench/process/clock.h"
#include "lua/sandbox/confinement.h"
#include "render-headless/loader/subprocess.h"
#include "reports/io/files.h"

enum {
    WATCH_INTERVAL_NS = 50000000,
    /// A scene's own limit counts what it asks for. The watchdog sees the allocator's waste, the libraries
    /// and the renderer too, so it allows twice that limit and this much more.
    MEMORY_ALLOWANCE_MB = 2048,
    ORPHAN_SIGNAL = SIGUSR1,
    EXIT_NO_ANSWER = EXIT_OUT_OF_MEMORY + 1,
};

/// Time for a child to notice its own limit, which gives a better message than being killed.
static const double GRACE_S = 1;

/// Written by a child and read by its parent.
typedef struct {
    _Atomic uint32_t step, steps, activity;
    _Atomic uint32_t changes; ///< Of activity.
    rbl_error unanswered;     ///< Why it could not write its answer. Read only once it has ended.
} shared_progress;

typedef struct {
    pid_t pid; ///< 0 while the slot is free.
    size_t job;
    shared_progress *progress;
    const char *answer_path;
    double started_s;
    uint32_t changes_seen;
    double cpu_at_change_s;
    rbl_error verdict; ///< Why the watchdog killed it.
} slot;

typedef struct {
    workspace *place;
    const child_batch *batch;
    LIST(slot) slots;
    size_t started, finished;
} supervisor;

// These are set only in a child.
static shared_progress *own_progress;
static const char *own_draft;

void child_note_activity(child_activity activity) {
    if (!own_progress) return;
    atomic_store_explicit(&own_progress->activity, activity, memory_order_relaxed);
    atomic_store_explicit(&own_progress->changes, own_progress->changes + 1, memory_order_relaxed);
}

void child_note_step(uint32_t step, uint32_t steps) {
    if (!own_progress) return;
    atomic_store_explicit(&own_progress->step, step, memory_order_relaxed);
    atomic_store_explicit(&own_progress->steps, steps, memory_order_relaxed);
}

bool child_fail_timeout(const scene_options *limits, rbl_error *error) {
    return rbl_fail(error, RBL_OVER_LIMIT, "ran past the time limit of %g s (--timeout raises it)",
                    scene_timeout_s(limits));
}

/// The parent was killed outright, so nobody else will remove the draft. Of the ways to do so, only exec is
/// safe in a signal handler, and it stops the other threads as well.
static void clean_up_as_orphan(int signal_number) {
    (void)signal_number;
    execv("/bin/rm", (char *[]){"rm", "-rf", "--", (char *)own_draft, NULL});
    _exit(EXIT_NO_ANSWER);
}

static _Noreturn void be_child(const supervisor *self, const slot *own) {
    own_progress = own->progress;
    own_draft = self->place->draft;
    signal(ORPHAN_SIGNAL, clean_up_as_orphan);
    signal(SIGPIPE, SIG_IGN); // A reader that has seen enough of what the scene prints does not end it.
    // The service clears a job's folder itself, so its orphans need not be in a state to handle a signal.
    if (!getenv(CONFINEMENT_VARIABLE)) prctl(PR_SET_PDEATHSIG, ORPHAN_SIGNAL);

    const child_batch *batch = self->batch;
    pool *memory = self->place->memory;
    void *answer = pool_take(memory, batch->answer_size);
    batch->work(batch->context, own->job, memory, answer);
    child_note_activity(CHILD_BUSY);
    bool ok = json_write(own->answer_path, batch->answer_format, answer, &own->progress->unanswered);
    exit(ok ? EXIT_SUCCESS : EXIT_NO_ANSWER);
}

static bool start_job(supervisor *self, slot *free_slot, rbl_error *error) {
    *free_slot->progress = (shared_progress){0};
    *free_slot = (slot){.job = self->started,
                        .progress = free_slot->progress,
                        .answer_path = free_slot->answer_path,
                        .started_s = clock_seconds()};
    fflush(NULL);
    pid_t pid = subprocess_fork(error);
    if (pid < 0) return false;
    if (pid == 0) be_child(self, free_slot);
    free_slot->pid = pid;
    self->started++;
    return true;
}

static double cpu_seconds(pid_t pid) {
    clockid_t clock;
    return clock_getcpuclockid(pid, &clock) == 0 ? clock_read(clock) : 0;
}

uint64_t child_resident_mb(pid_t pid) {
    char path[sizeof "/proc/4294967295/statm"];
    snprintf(path, sizeof path, "/proc/%u/statm", (unsigned)pid);
    FILE *stream = fopen(path, "re");
    if (!stream) return 0;
    unsigned long pages = 0;
    bool ok = fscanf(stream, "%*u %lu", &pages) == 1;
    fclose(stream);
    return ok ? pages * (uint64_t)sysconf(_SC_PAGESIZE) >> 20 : 0;
}

/// Sets the slot's verdict if it is not.
static bool is_within_limits(slot *child, const scene_options *limits) {
    if (clock_seconds() - child->started_s > scene_timeout_s(limits) + GRACE_S)
        return child_fail_timeout(limits, &child->verdict);

    uint32_t activity = child->progress->activity, changes = child->progress->changes;
    double cpu_s = cpu_seconds(child->pid);
    if (changes != child->changes_seen) child->cpu_at_change_s = cpu_s;
    child->changes_seen = changes;
    if (limits->timeout_s == 0 && activity == CHILD_IN_SCRIPT &&
        cpu_s - child->cpu_at_change_s > DEFAULT_STALL_S)
        return rbl_fail(
            &child->verdict, RBL_OVER_LIMIT,
            "the script ran past the time limit of %d s without a step; is there an endless loop? "
            "(--timeout replaces this limit)",
            DEFAULT_STALL_S);

    uint64_t most_mb = 2 * (uint64_t)scene_max_memory_mb(limits) + MEMORY_ALLOWANCE_MB;
    if (activity != CHILD_DRAWING && child_resident_mb(child->pid) > most_mb)
        return rbl_fail(&child->verdict, RBL_OVER_LIMIT,
                        "went over the memory limit of %u MB (--max-memory raises it)",
                        scene_max_memory_mb(limits));
    return true;
}

static void explain_end(int status, rbl_error *error) {
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY) {
        rbl_fail(error, RBL_FAULT, "the machine is out of memory");
        return;
    }
    if (WIFEXITED(status)) {
        rbl_fail(error, RBL_FAULT, "its process ended early, with status %d", WEXITSTATUS(status));
        return;
    }
    int number = WTERMSIG(status);
    if (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE || number == SIGABRT)
        rbl_fail(error, RBL_FAULT, "crashed (%s); this is a bug in Rubble, not in the scene",
                 strsignal(number));
    else
        rbl_fail(error, RBL_FAULT, "its process was stopped from outside (%s)%s", strsignal(number),
                 number == SIGKILL ? "; the machine may have run out of memory" : "");
}

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec * 1e-6; }

static void finish_job(supervisor *self, slot *child, int status, const struct rusage *usage) {
    const child_batch *batch = self->batch;
    child_end end = {
        .error = child->verdict,
        .steps_taken = child->progress->step,
        .wall_s = clock_seconds() - child->started_s,
        .cpu_s = seconds_of(usage->ru_utime) + seconds_of(usage->ru_stime),
        .peak_memory_mb = (double)usage->ru_maxrss / 1024,
    };
    child->pid = 0;
    self->finished++;
    if (workspace_interrupted(self->place)) return;

    pool *memory = self->place->memory;
    void *answer = pool_take(memory, batch->answer_size);
    const rbl_error *unanswered = &child->progress->unanswered;
    if (!end.error.status && unanswered->status)
        rbl_fail(&end.error, RBL_FAULT, "cannot write into %s%s", self->place->folder,
                 strrchr(unanswered->message, ':'));
    if (!end.error.status && status != 0) explain_end(status, &end.error);
    if (!end.error.status &&
        !json_read(memory, child->answer_path, batch->answer_format, answer, &end.error)) {
        end.error.status = RBL_FAULT;
        memset(answer, 0, batch->answer_size);
    }
    unlink(child->answer_path);
    batch->done(batch->context, child->job, answer, &end);
}

static bool has_jobs_left(const supervisor *self) {
    return self->started < self->batch->count && !(self->batch->enough && *self->batch->enough);
}

/// Reaps, checks and refills each slot once.
static bool make_round(supervisor *self, rbl_error *error) {
    double jobs_done = 0;
    list_each (child, &self->slots) {
        int status;
        struct rusage usage;
        if (child->pid && wait4(child->pid, &status, WNOHANG, &usage) > 0)
            finish_job(self, child, status, &usage);
        if (workspace_interrupted(self->place)) return rbl_fail(error, RBL_FAULT, "interrupted");
        if (child->pid && !child->verdict.status && !is_within_limits(child, self->batch->limits))
            kill(child->pid, SIGKILL);
        if (!child->pid && has_jobs_left(self) && !start_job(self, child, error)) return false;
        uint32_t steps = child->progress->steps;
        if (child->pid && steps) jobs_done += (double)child->progress->step / steps;
    }
    jobs_done += (double)self->finished;
    self->place->observer->progress(self->batch->label, jobs_done / (double)self->batch->count);
    return true;
}

static bool supervise(supervisor *self, rbl_error *error) {
    sigset_t child_ended, before;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, &before);

    bool ok;
    while ((ok = make_round(self, error)) && self->finished < self->started)
        sigtimedwait(&child_ended, NULL, &(struct timespec){.tv_nsec = WATCH_INTERVAL_NS});

    list_each (child, &self->slots)
        if (child->pid && kill(child->pid, SIGKILL) == 0) subprocess_wait(child->pid);
    sigprocmask(SIG_SETMASK, &before, NULL);
    self->place->observer->progress(NULL, 1);
    return ok;
}

bool child_run_batch(workspace *place, const child_batch *batch, rbl_error *error) {
    size_t slot_count = batch->parallel < batch->count ? batch->parallel : batch->count;
    if (slot_count == 0) return true;
    size_t shared_size = slot_count * sizeof(shared_progress);
    shared_progress *shared =
        mmap(NULL, shared_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return rbl_fail(error, RBL_FAULT, "cannot share memory: %s", strerror(errno));

    supervisor self = {.place = place, .batch = batch};
    for (size_t i = 0; i < slot_count; i++) {
        const char *path = workspace_draft_path(place, pool_format(place->memory, ".answer-%zu", i));
        list_add(place->memory, &self.slots, (slot){.progress = &shared[i], .answer_path = path});
    }
    bool ok = supervise(&self, error);
    munmap(shared, shared_size);
    return ok;
}
