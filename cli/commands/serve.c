#include "bench/process/clock.h"
#include "bench/process/machine.h"
#include "bench/service/api/submission.h"
#include "bench/service/jobs/landlock.h"
#include "bench/service/service.h"
#include "bench/service/token.h"
#include "cli/command.h"
#include "cli/job_arguments.h"
#include "cli/output/terminal.h"

#define DEFAULT_LISTEN "127.0.0.1:7878"
#define DEFAULT_DATA "out/service"
#define DEFAULT_QUEUE 1000
#define DEFAULT_REQUEST_MB 64
#define DEFAULT_KEPT_JOBS 1000
#define DEFAULT_KEPT_MB 10240
#define DEFAULT_JOB_SECONDS 7200
#define DEFAULT_JOB_MEMORY_MB 8192
#define DEFAULT_JOB_DISK_MB 2048

typedef struct {
    service_def def;
    const char *token_file;
    bool no_landlock;
} serve_options;

static void log_line(const char *line) {
    pool memory = {0};
    flockfile(stderr);
    terminal_print(stderr, STYLE_PLAIN, "%s %s\n", clock_date(&memory), line);
    funlockfile(stderr);
    pool_free(&memory);
}

static void print_address(const char *url) {
    printf("Listening on %s\n", url);
    fflush(stdout);
}

static exit_status serve(const invocation *call) {
    const serve_options *given = call->options;
    service_def def = given->def;
    if (!def.workers) def.workers = machine_cores();
    def.with_landlock = !given->no_landlock && landlock_is_available();
    def.check_arguments = job_arguments_check;
    def.log = log_line;
    def.on_ready = print_address;
    if (!def.with_landlock && !given->no_landlock)
        terminal_print(
            stderr, STYLE_NOTICE,
            "This kernel has no Landlock, so only Rubble's own checks keep a job to its folder.\n");
    rbl_error error;
    if (!token_read(call->memory, given->token_file, &def.token, &error) ||
        !service_run(call->memory, &def, &error))
        return command_fail(&error);
    return EXIT_ALL_WELL;
}

#define AT(member) offsetof(serve_options, member)

static const option options[] = {
    {"listen", "HOST:PORT", "port 0 is any; all but loopback needs a token (default " DEFAULT_LISTEN ")",
     OPTION_TEXT, .offset = AT(def.listen)},
    {"data", "DIR", "where jobs and history are kept (default " DEFAULT_DATA ")", OPTION_TEXT,
     .offset = AT(def.data)},
    {"token-file", "FILE", "holds the token that clients must send (default: $" TOKEN_VARIABLE ")",
     OPTION_TEXT, .offset = AT(token_file)},
    {"jobs", "N", "at a time; a bench job runs alone (default: the cores)", OPTION_COUNT, AT(def.workers),
     .min = 1, .max = 128, .letter = 'j'},
    {"queue", "N", "limit the jobs that wait (default " QUOTE(DEFAULT_QUEUE) ")", OPTION_COUNT,
     AT(def.limits.queue), .min = 1, .max = 10000},
    {"request-mb", "MB", "limit a submission's size (default " QUOTE(DEFAULT_REQUEST_MB) ")", OPTION_COUNT,
     AT(def.limits.request_mb), .min = 1, .max = 900},
    {"keep", "N", "limit the ended jobs that are kept (default " QUOTE(DEFAULT_KEPT_JOBS) ")", OPTION_COUNT,
     AT(def.limits.kept_jobs), .min = 1, .max = 100000},
    {"keep-mb", "MB", "limit what they take of the disk (default " QUOTE(DEFAULT_KEPT_MB) ")", OPTION_COUNT,
     AT(def.limits.kept_mb), .min = 1, .max = 1e9},
    {"job-timeout", "SECONDS", "limit a job's wall time (default " QUOTE(DEFAULT_JOB_SECONDS) ")",
     OPTION_NUMBER, AT(def.limits.job_seconds), .min = 0.001, .max = 1e7},
    {"job-memory", "MB", "limit the memory of a job's processes (default " QUOTE(DEFAULT_JOB_MEMORY_MB) ")",
     OPTION_COUNT, AT(def.limits.job_memory_mb), .min = 1, .max = 1 << 24},
    {"job-disk", "MB", "limit a job's files and output (default " QUOTE(DEFAULT_JOB_DISK_MB) ")",
     OPTION_COUNT, AT(def.limits.job_disk_mb), .min = 1, .max = 1e9},
    {"no-landlock", NULL, "do without the kernel's confinement of jobs, where it hides a library",
     OPTION_SWITCH, .offset = AT(no_landlock)},
    {0},
};

static const serve_options defaults = {
    .def = {DEFAULT_LISTEN, DEFAULT_DATA,
            .limits = {.request_mb = DEFAULT_REQUEST_MB,
                       .files = SUBMISSION_MOST_FILES,
                       .queue = DEFAULT_QUEUE,
                       .job_seconds = DEFAULT_JOB_SECONDS,
                       .job_memory_mb = DEFAULT_JOB_MEMORY_MB,
                       .job_disk_mb = DEFAULT_JOB_DISK_MB,
                       .kept_jobs = DEFAULT_KEPT_JOBS,
                       .kept_mb = DEFAULT_KEPT_MB}},
};

const command serve_command = {
    .name = "serve",
    .operands = "",
    .summary = "Run jobs for a team, and keep their reports and the history of benchmarks",
    .details =
        "Takes jobs from `rubble run`, `test` and `bench` with --server URL, or through the HTTP API that "
        "URL/v1/openapi.json describes. URL itself shows the jobs and the trends in a browser. Ctrl-C stops "
        "it, "
        "and jobs that had not ended run when it is next started.",
    .options = options,
    .defaults = &defaults,
    .options_size = sizeof(serve_options),
    .run = serve,
};
