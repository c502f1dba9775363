#include "bench/service/jobs/queue.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "bench/process/clock.h"
#include "bench/service/jobs/job_run.h"

/// After the database failed, as on a full disk.
static const double RETRY_S = 2;

/// For as long as it takes.
static const double FOREVER_S = 1e12;

typedef struct {
    queue *owner;
    pthread_t thread;
    int alarm;    ///< An eventfd that cancels its job.
    uint64_t job; ///< 0 while it has none.
    bool is_alone, is_cancelled;
    progress_note progress;
    uint32_t news;
    pthread_cond_t has_news; ///< Wakes those who follow its job, and not those of the whole queue.
} worker;

struct queue {
    const queue_def *def;
    pthread_mutex_t turn; ///< Held by the worker that takes the next job.
    pthread_mutex_t lock; ///< Guards what follows. It is never held while the disk is used.
    pthread_cond_t changed;
    LIST(worker) workers;
    uint32_t changes;
    bool is_stopping;
};

static void announce_change(queue *self) {
    pthread_mutex_lock(&self->lock);
    self->changes++;
    pthread_cond_broadcast(&self->changed);
    list_each (each, &self->workers) pthread_cond_broadcast(&each->has_news);
    pthread_mutex_unlock(&self->lock);
}

static bool is_stopping(queue *self) {
    pthread_mutex_lock(&self->lock);
    bool answer = self->is_stopping;
    pthread_mutex_unlock(&self->lock);
    return answer;
}

/// With the lock held.
static worker *worker_of(const queue *self, uint64_t id) {
    list_each (each, &self->workers)
        if (id && each->job == id) return each;
    return NULL;
}

/// With the lock held.
static uint64_t news_of(const queue *self, uint64_t id) {
    const worker *runner = worker_of(self, id);
    return (uint64_t)self->changes << 32 | (runner ? runner->news : 0);
}

uint64_t queue_news(queue *self, uint64_t id) {
    pthread_mutex_lock(&self->lock);
    uint64_t news = news_of(self, id);
    pthread_mutex_unlock(&self->lock);
    return news;
}

bool queue_wait(queue *self, uint64_t id, uint64_t seen, double deadline_s) {
    struct timespec deadline = {(time_t)deadline_s, (long)((deadline_s - floor(deadline_s)) * 1e9)};
    bool is_in_time = clock_seconds() < deadline_s;
    pthread_mutex_lock(&self->lock);
    worker *runner = worker_of(self, id);
    pthread_cond_t *bell = runner ? &runner->has_news : &self->changed;
    while (is_in_time && !self->is_stopping && news_of(self, id) == seen)
        is_in_time = pthread_cond_clockwait(bell, &self->lock, CLOCK_MONOTONIC, &deadline) == 0;
    bool has_news = is_in_time && !self->is_stopping;
    pthread_mutex_unlock(&self->lock);
    return has_news;
}

static void take_news(void *context, const progress_note *note) {
    worker *self = context;
    pthread_mutex_lock(&self->owner->lock);
    if (note) self->progress = *note;
    self->news++;
    pthread_cond_broadcast(&self->has_news);
    pthread_mutex_unlock(&self->owner->lock);
}

void queue_add_progress(queue *self, pool *memory, job_record *job) {
    pthread_mutex_lock(&self->lock);
    const worker *runner = job->state == JOB_RUNNING ? worker_of(self, job->id) : NULL;
    if (runner && *runner->progress.label)
        job->progress = (job_progress){pool_copy(memory, runner->progress.label), runner->progress.fraction};
    pthread_mutex_unlock(&self->lock);
}

/// A benchmark starts only on an idle machine, and nothing starts beside it.
static bool reserve(worker *self, const job_record *job) {
    queue *owner = self->owner;
    bool is_alone = job->request.command == JOB_BENCH;
    pthread_mutex_lock(&owner->lock);
    bool may_start = !owner->is_stopping;
    list_each (other, &owner->workers) may_start &= !other->job || !(is_alone || other->is_alone);
    if (may_start) {
        eventfd_t earlier;
        eventfd_read(self->alarm, &earlier);
        self->job = job->id;
        self->is_alone = is_alone;
        self->is_cancelled = false;
        self->progress = (progress_note){0};
    }
    pthread_mutex_unlock(&owner->lock);
    return may_start;
}

static void release(worker *self) {
    pthread_mutex_lock(&self->owner->lock);
    self->job = 0;
    pthread_mutex_unlock(&self->owner->lock);
    announce_change(self->owner);
}

static void pause_after(queue *self, const rbl_error *error) {
    self->def->log(error->message);
    for (double until_s = clock_seconds() + RETRY_S; queue_wait(self, 0, queue_news(self, 0), until_s);)
        continue;
}

/// Starts the first job that waits. If it cannot, it waits for a change and gives a job whose id is 0.
static job_record try_to_start(worker *self, pool *memory) {
    queue *owner = self->owner;
    database *records = owner->def->data->records;
    uint64_t seen = queue_news(owner, 0);
    transaction look = transaction_begin(records, memory, TO_READ);
    job_record job = job_store_get(&look, job_store_first_queued(&look));
    rbl_error error;
    if (!transaction_end(&look, &error)) {
        pause_after(owner, &error);
    } else if (!job.id || !reserve(self, &job)) {
        queue_wait(owner, 0, seen, FOREVER_S);
    } else {
        transaction change = transaction_begin(records, memory, TO_WRITE);
        bool is_started = job_store_start(&change, job.id);
        job = job_store_get(&change, job.id);
        bool ok = transaction_end(&change, &error);
        if (ok && is_started) return job;
        release(self);
        if (!ok) pause_after(owner, &error);
    }
    return (job_record){0};
}

static void run(worker *self, pool *memory, const job_record *job) {
    queue *owner = self->owner;
    const queue_def *def = owner->def;
    announce_change(owner);
    job_result result = job_run(memory, def, job,
                                (job_watch_def){.alarm = self->alarm, .on_news = take_news, .context = self});
    pthread_mutex_lock(&owner->lock);
    bool was_interrupted = owner->is_stopping && !self->is_cancelled && result.end.state != JOB_FINISHED;
    pthread_mutex_unlock(&owner->lock);

    rbl_error error;
    if (was_interrupted) {
        transaction change = transaction_begin(def->data->records, memory, TO_WRITE);
        job_store_requeue(&change, job->id);
        if (!transaction_end(&change, &error)) def->log(error.message);
    } else {
        while (!job_run_record(memory, def, job, &result, &error) && !is_stopping(owner))
            pause_after(owner, &error);
        def->log(pool_format(memory, "job %ju, %s: %s, exit status %u%s%s", (uintmax_t)job->id,
                             job_command_names[job->request.command], job_state_names[result.end.state],
                             result.end.exit_status, result.end.message ? ": " : "",
                             result.end.message ? result.end.message : ""));
    }
    release(self);
}

static void *work(void *context) {
    worker *self = context;
    while (!is_stopping(self->owner)) {
        pool memory = {0};
        pthread_mutex_lock(&self->owner->turn);
        job_record job = try_to_start(self, &memory);
        pthread_mutex_unlock(&self->owner->turn);
        if (job.id) run(self, &memory, &job);
        pool_free(&memory);
    }
    return NULL;
}

queue *queue_start(pool *memory, const queue_def *def, rbl_error *error) {
    prctl(PR_SET_CHILD_SUBREAPER, 1); // So that the last process of a job can be waited for.
    queue *self = pool_take(memory, sizeof *self);
    *self = (queue){def, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                    .workers.items = pool_take(memory, def->workers * sizeof(worker))};
    int cause = 0;
    pthread_mutex_lock(&self->lock);
    while (!cause && self->workers.count < def->workers) {
        worker *next = &self->workers.items[self->workers.count];
        *next = (worker){self, .alarm = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                         .has_news = PTHREAD_COND_INITIALIZER};
        cause = next->alarm < 0 ? errno : pthread_create(&next->thread, NULL, work, next);
        self->workers.count += !cause;
    }
    pthread_mutex_unlock(&self->lock);
    if (!cause) return self;
    queue_stop(self);
    rbl_fail(error, RBL_FAULT, "cannot start %u workers: %s", def->workers, strerror(cause));
    return NULL;
}

void queue_stop(queue *self) {
    pthread_mutex_lock(&self->lock);
    self->is_stopping = true;
    list_each (each, &self->workers) eventfd_write(each->alarm, 1);
    pthread_mutex_unlock(&self->lock);
    announce_change(self);
    list_each (each, &self->workers) {
        pthread_join(each->thread, NULL);
        close(each->alarm);
    }
}

static void check_room(transaction *change, const service_limits *limits, size_t size) {
    uint32_t waiting = job_store_count(change, JOB_QUEUED);
    if (waiting >= limits->queue)
        rbl_fail(&change->error, RBL_OVER_LIMIT,
                 "the queue is full, at the server's limit of %s (rubble serve --queue); try again later",
                 text_count(change->memory, limits->queue, "job"));
    else if (waiting && job_store_queued_bytes(change) + size > bytes_in_mb(limits->kept_mb))
        rbl_fail(
            &change->error, RBL_OVER_LIMIT,
            "the queue is full, at the server's limit of %u MB (rubble serve --keep-mb); try again later",
            limits->kept_mb);
}

bool queue_submit(queue *self, pool *memory, const submission *job, const char *body, job_record *accepted,
                  bool *is_new, rbl_error *error) {
    transaction change = transaction_begin(self->def->data->records, memory, TO_WRITE);
    uint64_t id = job_store_find_key(&change, job->key);
    *is_new = !id;
    if (*is_new) {
        check_room(&change, &self->def->limits, strlen(body));
        id = job_store_add(&change, &job->request, job->key, body);
    }
    *accepted = job_store_get(&change, id);
    if (!transaction_end(&change, error)) return false;
    announce_change(self);
    return true;
}

bool queue_cancel(queue *self, pool *memory, uint64_t id, rbl_error *error) {
    transaction change = transaction_begin(self->def->data->records, memory, TO_WRITE);
    job_record job = job_store_get(&change, id);
    job_end end = job_cancellation();
    if (job.id && job.state == JOB_QUEUED) job_store_end(&change, id, &end);
    if (!data_folder_commit_end(self->def->data, &change, &self->def->limits, id, error)) return false;
    pthread_mutex_lock(&self->lock);
    worker *runner = worker_of(self, id);
    if (runner) {
        runner->is_cancelled = true;
        eventfd_write(runner->alarm, 1);
    }
    pthread_mutex_unlock(&self->lock);
    announce_change(self);
    return true;
}
