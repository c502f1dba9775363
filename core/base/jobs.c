// A loop is cut into batches, and each thread is dealt a share of them. It works through its own share from
// the front and then takes from the back of the others', so loops over the same items tend to find them in
// the same cache. The caller waits for batches, never for threads: one that the system has not scheduled
// holds nobody up.
#include "core/base/jobs.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "core/base/assert.h"

enum {
    CACHE_LINE_BYTES = 64,
    SPINS_PER_YIELD = 256,     ///< Some microseconds. Yielding lets a thread with work have the core.
    SPINS_BEFORE_SLEEP = 8192, ///< Enough to bridge the serial stretches of a step.
};

typedef struct {
    char apart[CACHE_LINE_BYTES];
    /// The batches not yet taken: the first in the low half, and one past the last in the high half.
    _Atomic uint64_t share;
    rbl_jobs *pool;
    pthread_t thread;
} worker;

struct rbl_jobs {
    uint32_t threads;
    rbl_scheduler scheduler;
    fenv_t arithmetic; ///< How the caller of a loop rounds, while the host's scheduler runs it.
    uint32_t running;  ///< Workers below this have a thread. 0 until they are first needed.
    pthread_mutex_t lock;
    pthread_cond_t alarm;
    atomic_bool has_sleepers, stopping;

    /// The current loop. Read only while holding one of its batches, which keeps it from being replaced.
    rbl_job *job;
    void *context;
    uint32_t count, grain;
    atomic_uint loops_started;

    char apart[CACHE_LINE_BYTES];
    atomic_uint batches_left;
    worker workers[];
};

static void pause_briefly(uint32_t spins) {
    if (spins % SPINS_PER_YIELD == 0) sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static bool take_batch(worker *owner, bool from_front, uint32_t *batch) {
    uint64_t share = atomic_load_explicit(&owner->share, memory_order_relaxed);
    for (;;) {
        uint32_t first = (uint32_t)share, end = (uint32_t)(share >> 32);
        if (first == end) return false;
        *batch = from_front ? first : end - 1;
        uint64_t rest = from_front ? share + 1 : share - (UINT64_C(1) << 32);
        if (atomic_compare_exchange_weak(&owner->share, &share, rest)) return true;
    }
}

static void do_batches(rbl_jobs *jobs, uint32_t self) {
    uint32_t done = 0, batch;
    for (uint32_t i = 0; i < jobs->threads; i++) {
        worker *owner = &jobs->workers[(self + i) % jobs->threads];
        for (; take_batch(owner, i == 0, &batch); done++) {
            uint32_t begin = batch * jobs->grain;
            uint32_t end = jobs->count - begin > jobs->grain ? begin + jobs->grain : jobs->count;
            jobs->job(jobs->context, begin, end, self);
        }
    }
    if (done) atomic_fetch_sub(&jobs->batches_left, done);
}

/// An engine's threads often flush tiny numbers to zero, which would make a result depend on who found it.
static void do_task(void *pool, uint32_t index) {
    rbl_jobs *jobs = pool;
    rbl_assert(index < jobs->threads);
    fenv_t own;
    fegetenv(&own);
    fesetenv(&jobs->arithmetic);
    do_batches(jobs, index);
    fesetenv(&own);
}

static void wait_for_loop(rbl_jobs *jobs, uint32_t seen) {
    for (uint32_t spins = 1; spins < SPINS_BEFORE_SLEEP; spins++) {
        if (atomic_load(&jobs->loops_started) != seen) return;
        pause_briefly(spins);
    }
    pthread_mutex_lock(&jobs->lock);
    for (;;) {
        // Raised before looking, so that either we see the new loop or its caller sees us.
        atomic_store(&jobs->has_sleepers, true);
        if (atomic_load(&jobs->loops_started) != seen) break;
        pthread_cond_wait(&jobs->alarm, &jobs->lock);
    }
    pthread_mutex_unlock(&jobs->lock);
}

static void *work(void *context) {
    worker *self = context;
    rbl_jobs *jobs = self->pool;
    for (;;) {
        uint32_t seen = atomic_load(&jobs->loops_started);
        if (atomic_load(&jobs->stopping)) return NULL;
        do_batches(jobs, (uint32_t)(self - jobs->workers));
        wait_for_loop(jobs, seen);
    }
}

static void announce_loop(rbl_jobs *jobs) {
    atomic_fetch_add(&jobs->loops_started, 1);
    if (!atomic_load(&jobs->has_sleepers)) return;
    pthread_mutex_lock(&jobs->lock);
    atomic_store(&jobs->has_sleepers, false);
    pthread_mutex_unlock(&jobs->lock);
    pthread_cond_broadcast(&jobs->alarm);
}

static void start_threads(rbl_jobs *jobs) {
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->alarm, NULL);
    for (jobs->running = 1; jobs->running < jobs->threads; jobs->running++) {
        worker *next = &jobs->workers[jobs->running];
        next->pool = jobs;
        if (pthread_create(&next->thread, NULL, work, next) != 0) break;
    }
}

rbl_jobs *rbl_jobs_create(rbl_heap *heap, uint32_t threads, rbl_scheduler scheduler) {
    rbl_jobs *jobs = rbl_alloc(heap, sizeof *jobs + threads * sizeof(worker));
    jobs->threads = threads;
    jobs->scheduler = scheduler;
    return jobs;
}

void rbl_jobs_stop(rbl_jobs *jobs) {
    if (!jobs->running) return;
    atomic_store(&jobs->stopping, true);
    announce_loop(jobs);
    for (uint32_t i = 1; i < jobs->running; i++) pthread_join(jobs->workers[i].thread, NULL);
    pthread_cond_destroy(&jobs->alarm);
    pthread_mutex_destroy(&jobs->lock);
    atomic_store(&jobs->stopping, false);
    jobs->running = 0;
}

uint32_t rbl_jobs_threads(const rbl_jobs *jobs) { return jobs->threads; }

void rbl_jobs_run(rbl_jobs *jobs, uint32_t count, uint32_t grain, rbl_job *job, void *context) {
    if (count <= grain || jobs->threads == 1) {
        for (uint32_t begin = 0, end; begin < count; begin = end) {
            end = count - begin > grain ? begin + grain : count;
            job(context, begin, end, 0);
        }
        return;
    }
    const rbl_scheduler *host = &jobs->scheduler;
    if (!host->parallel_for && !jobs->running) start_threads(jobs);

    uint64_t batches = (count - 1) / grain + 1;
    jobs->job = job;
    jobs->context = context;
    jobs->count = count;
    jobs->grain = grain;
    atomic_store_explicit(&jobs->batches_left, (uint32_t)batches, memory_order_relaxed);
    for (uint32_t i = 0; i < jobs->threads; i++) {
        uint64_t first = batches * i / jobs->threads, end = batches * (i + 1) / jobs->threads;
        atomic_store_explicit(&jobs->workers[i].share, first | end << 32, memory_order_release);
    }
    if (host->parallel_for) {
        fegetenv(&jobs->arithmetic);
        host->parallel_for(host->context, batches < jobs->threads ? (uint32_t)batches : jobs->threads,
                           do_task, jobs);
        rbl_assert(atomic_load(&jobs->batches_left) == 0);
        return;
    }
    announce_loop(jobs);
    do_batches(jobs, 0);
    for (uint32_t spins = 1; atomic_load(&jobs->batches_left) != 0; spins++) pause_briefly(spins);
}
