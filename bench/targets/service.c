/// The service under load, on loopback: no job is lost to a kill, and status requests stay quick.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/process/clock.h"
#include "bench/service/jobs/job.h"
#include "bench/targets/rig.h"
#include "reports/io/files.h"
#include "reports/run/result.h"
#include "reports/statistics/statistics.h"
#include "tests/support/loopback.h"

enum {
    CLIENTS = 20,
    JOBS_EACH = 10,
    JOBS = CLIENTS * JOBS_EACH,
    POLL_US = 20000,
    TARGET_P99_MS = 20,
    PATIENCE_S = 600
};

/// A wall that takes a blast. Each job has its own seed, by which its result is known again.
static const char SUBMISSION[] = "{\"command\": \"run\", \"key\": \"%d\", \"arguments\": [\"wall.lua\", "
                                 "\"--no-render\", \"--threads=1\", \"--seed=%d\"],"
                                 "\"files\": [{\"path\": \"wall.lua\", \"text\": \"scene { duration = 2 } "
                                 "object {}:wall { size = {6, 3, 0.3}, material = 'brick', grounded = true } "
                                 "blast { time = 0.1, position = {0, 0.5, 0}, radius = 2, damage = 20 }\"}]}";

typedef struct {
    pthread_t thread;
    int first_seed;
    pool memory;
    LIST(double) status_ms;
    int intact, rerun;
} client;

static unsigned port;
static _Atomic unsigned accepted, ended, retries;
static double deadline_s;

/// Asks again while the server is down. Gives the time of the request that was answered.
static double ask(pool *memory, const char *line, const char *body, loopback_reply *reply) {
    for (;; usleep(POLL_US)) {
        require(clock_seconds() < deadline_s || rbl_fail(&error, RBL_FAULT, "the jobs never ended"));
        double start_ms = clock_ms();
        *reply = loopback_ask(memory, port, line, "", body);
        if (reply->status) return clock_ms() - start_ms;
        retries++;
    }
}

/// Its id is 0 if the reply is no job.
static job_record job_in(pool *memory, loopback_reply reply) {
    job_record job = {0};
    rbl_error is_refusal;
    return json_read_line(memory, reply.body, job_json.fields, &job, &is_refusal) ? job : (job_record){0};
}

static bool has_own_result(pool *memory, uint64_t id, int seed) {
    loopback_reply reply;
    ask(memory, pool_format(memory, "GET /v1/jobs/%ju/files/out/run/wall/result.json", (uintmax_t)id), NULL,
        &reply);
    run_result result = {0};
    rbl_error is_refusal;
    return json_read_line(memory, reply.body, result_format.fields, &result, &is_refusal) &&
           result.status == RUN_PASSED && result.seed == (uint64_t)seed;
}

/// Submits a job, polls it to its end and fetches its result, time after time.
static void *be_client(void *context) {
    client *self = context;
    for (int seed = self->first_seed; seed < self->first_seed + JOBS_EACH; seed++) {
        pool memory = {0};
        loopback_reply reply;
        ask(&memory, "POST /v1/jobs", pool_format(&memory, SUBMISSION, seed, seed), &reply);
        job_record job = job_in(&memory, reply);
        accepted += job.id != 0;
        while (job.id && !job_has_ended(job.state)) {
            usleep(POLL_US);
            double ms =
                ask(&memory, pool_format(&memory, "GET /v1/jobs/%ju", (uintmax_t)job.id), NULL, &reply);
            list_add(&self->memory, &self->status_ms, ms);
            job = job_in(&memory, reply);
        }
        self->intact += job.state == JOB_FINISHED && has_own_result(&memory, job.id, seed);
        self->rerun += job.attempt > 1;
        ended++;
        pool_free(&memory);
    }
    return NULL;
}

static loopback_server start_server(pool *memory, const char *folder, unsigned at_port) {
    const char *quoted = text_for_shell(memory, folder);
    loopback_server server = loopback_start(
        pool_format(memory, "RUBBLE_TOKEN= exec \"$RUBBLE\" serve --listen 127.0.0.1:%u --data %s 2>>%s/log",
                    at_port, quoted, quoted));
    require(server.pid || rbl_fail(&error, RBL_FAULT, "$RUBBLE did not start; see %s/log", folder));
    return server;
}

static void print_figures(pool *memory, const client *clients, double wall_s, double restart_ms,
                          bool has_extra_job) {
    LIST(double) times = {0};
    int intact = 0, rerun = 0;
    for (const client *each = clients; each < clients + CLIENTS; each++) {
        list_each (ms, &each->status_ms) list_add(memory, &times, *ms);
        intact += each->intact, rerun += each->rerun;
    }
    distribution status = distribution_of(times.items, times.count);
    printf("%d jobs from %d clients in %.1f s, with kill -9 half way\n", JOBS, CLIENTS, wall_s);
    printf("  back up in %.0f ms; %d jobs run again, %u requests sent again\n", restart_ms, rerun, retries);
    printf("  %u accepted, %d with their own result, %s  all  %s\n", accepted, intact,
           has_extra_job ? "SOME TWICE" : "none twice", verdict(intact == JOBS && !has_extra_job));
    printf("  %zu status requests, each on a new connection: p50 %.2f, p99 %.2f, max %.2f ms  p99 under %d  "
           "%s\n",
           times.count, status.p50, status.p99, status.max, TARGET_P99_MS,
           verdict(status.p99 < TARGET_P99_MS));
}

int main(void) {
    pool memory = {0};
    const char *folder = "out/bench-service";
    folder_remove(folder);
    require(folder_make(&memory, folder, &error));
    loopback_server server = start_server(&memory, folder, 0);
    port = server.port;

    static client clients[CLIENTS];
    double start_s = clock_seconds();
    deadline_s = start_s + PATIENCE_S;
    for (int i = 0; i < CLIENTS; i++) {
        clients[i].first_seed = 1 + i * JOBS_EACH;
        require(pthread_create(&clients[i].thread, NULL, be_client, &clients[i]) == 0 ||
                rbl_fail(&error, RBL_FAULT, "cannot start a client"));
    }
    while (ended < JOBS / 2) usleep(POLL_US);
    loopback_stop(&server, SIGKILL);
    double killed_ms = clock_ms();
    server = start_server(&memory, folder, port);
    double restart_ms = clock_ms() - killed_ms;
    for (int i = 0; i < CLIENTS; i++) pthread_join(clients[i].thread, NULL);

    loopback_reply extra;
    ask(&memory, pool_format(&memory, "GET /v1/jobs/%d", JOBS + 1), NULL, &extra);
    print_figures(&memory, clients, clock_seconds() - start_s, restart_ms, job_in(&memory, extra).id);
    loopback_stop(&server, SIGTERM);
    folder_remove(folder);
    return exit_status();
}
