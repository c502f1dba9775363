#include "bench/service/jobs/job_spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <termios.h>
#include <unistd.h>

#include "bench/process/machine.h"
#include "bench/service/jobs/job_progress.h"
#include "bench/service/jobs/landlock.h"
#include "lua/sandbox/confinement.h"
#include "render-headless/loader/subprocess.h"
#include "reports/io/files.h"

enum { READ_END = 0, WRITE_END = 1 };

/// Jobs fill every core, so all but benchmarks give way to the server's answers. That works only within the
/// server's session, since Linux may share the cores between sessions first.
enum { UNTIMED_NICENESS = 10 };

/// All that the child needs. The server has threads, so after the fork it may not allocate.
typedef struct {
    text_list words, environment;
    const char *directory;
    int pipes[CHANNEL_COUNT][2];
    int rules; ///< Landlock's, or -1.
    int niceness;
} launch;

static text_list environment_of(pool *memory, const job_folder *folder, const job_terminal *terminal) {
    static const char *const inherited[] = {"LD_LIBRARY_PATH=*", "RUBBLE_GL=*", "LP_NUM_THREADS=*", NULL};
    text_list all = {0};
    for (char **entry = environ; *entry; entry++)
        for (const char *const *pattern = inherited; *pattern; pattern++)
            if (fnmatch(*pattern, *entry, 0) == 0) list_add(memory, &all, *entry);
    list_add(memory, &all, pool_format(memory, CONFINEMENT_VARIABLE "=%s", folder->files));
    list_add(memory, &all, pool_format(memory, PROGRESS_VARIABLE "=%d", (int)getpid()));
    list_add(memory, &all, pool_format(memory, "XDG_CACHE_HOME=%s", folder->cache));
    list_add(memory, &all, "LSAN_OPTIONS=detect_leaks=0"); // A sanitized job could not read its suppressions.
    if (!terminal->color) list_add(memory, &all, "NO_COLOR=1");
    if (terminal->github_actions) list_add(memory, &all, "GITHUB_ACTIONS=true");
    list_add(memory, &all, NULL);
    return all;
}

/// Like a pipe, but the command colours and wraps what it writes there.
static bool open_terminal(uint32_t columns, int ends[2]) {
    int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    struct termios mode;
    if ((ends[READ_END] = posix_openpt(flags)) < 0 || unlockpt(ends[READ_END]) != 0 ||
        (ends[WRITE_END] = ioctl(ends[READ_END], TIOCGPTPEER, flags)) < 0 ||
        tcgetattr(ends[WRITE_END], &mode) != 0)
        return false;
    cfmakeraw(&mode);
    return tcsetattr(ends[WRITE_END], TCSANOW, &mode) == 0 &&
           ioctl(ends[WRITE_END], TIOCSWINSZ, &(struct winsize){.ws_col = (unsigned short)columns}) == 0;
}

static bool open_channels(launch *self, uint32_t columns) {
    int *out = self->pipes[CHANNEL_STDOUT];
    return (columns ? open_terminal(columns, out) : pipe2(out, O_CLOEXEC) == 0) &&
           pipe2(self->pipes[CHANNEL_STDERR], O_CLOEXEC) == 0 &&
           pipe2(self->pipes[CHANNEL_PROGRESS], O_CLOEXEC | O_NONBLOCK) == 0;
}

/// If the machine runs out of memory, a job should go, and not the server.
static void volunteer_for_oom_killer(void) {
    static const char most[] = "1000";
    int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (file >= 0 && write(file, most, strlen(most)) > 0) close(file);
}

static _Noreturn void be_job(const launch *self) {
    volunteer_for_oom_killer();
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + self->niceness);
    bool ok = setpgid(0, 0) == 0 && setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 &&
              chdir(self->directory) == 0 && (self->rules < 0 || landlock_enforce(self->rules)) &&
              dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0;
    // The server's own files hold the lowest numbers, so no end is overwritten before its turn.
    for (int channel = 0; ok && channel < CHANNEL_COUNT; channel++)
        ok = dup2(self->pipes[channel][WRITE_END], STDOUT_FILENO + channel) >= 0;
    closefrom(PROGRESS_FILENO + 1);
    signal(SIGPIPE, SIG_DFL);
    if (ok) execve(OWN_BINARY, (char *const *)self->words.items, (char *const *)self->environment.items);
    _exit(EXIT_CANNOT_RUN);
}

bool job_spawn(pool *memory, const job_folder *folder, const submission *job, bool with_landlock,
               job_process *process, rbl_error *error) {
    launch self = {.environment = environment_of(memory, folder, &job->terminal),
                   .directory = path_join(memory, folder->files, job->request.directory),
                   .pipes = {{-1, -1}, {-1, -1}, {-1, -1}},
                   .rules = with_landlock ? landlock_rules_for(memory, folder, error) : -1,
                   .niceness = job->request.command == JOB_BENCH ? 0 : UNTIMED_NICENESS};
    if (with_landlock && self.rules < 0) return false;
    list_add(memory, &self.words, "rubble");
    list_add(memory, &self.words, job_command_names[job->request.command]);
    list_each (word, &job->request.arguments) list_add(memory, &self.words, *word);
    list_add(memory, &self.words, NULL);

    process->pid = open_channels(&self, job->terminal.columns) ? subprocess_fork(NULL) : -1;
    if (process->pid == 0) be_job(&self);
    if (process->pid < 0) rbl_fail(error, RBL_FAULT, "cannot start a process: %s", strerror(errno));
    if (self.rules >= 0) close(self.rules);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const int *ends = self.pipes[channel];
        process->channels[channel] = ends[READ_END];
        if (ends[WRITE_END] >= 0) close(ends[WRITE_END]);
        if (ends[READ_END] >= 0 && process->pid < 0) close(ends[READ_END]);
    }
    return process->pid > 0;
}

int job_reap(const job_process *process) {
    kill(process->pid, SIGKILL); // It may not have made its group yet.
    kill(-process->pid, SIGKILL);
    int status = subprocess_wait(process->pid);
    while (waitpid(-process->pid, NULL, 0) > 0) continue; // The server adopts its orphans.
    return status;
}
