#include "render-headless/loader/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

pid_t subprocess_fork(rbl_error *error) {
    pid_t parent = getpid(), child = fork();
    if (child < 0) rbl_fail(error, RBL_FAULT, "cannot start a process: %s", strerror(errno));
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_CANNOT_RUN); // It ended before the signal was asked for.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return 0;
}

int subprocess_wait(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

subprocess_answer subprocess_ask(const char *const *words, unsigned timeout_s, bool with_errors) {
    subprocess_answer answer = {0};
    // Unlike a pipe, a file needs no reader to wake while the program is being timed.
    int output = memfd_create("output", MFD_CLOEXEC);
    pid_t child = output < 0 ? -1 : subprocess_fork(NULL);
    if (child == 0) {
        alarm(timeout_s);
        dup2(output, STDOUT_FILENO);
        dup2(with_errors ? output : open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        execv(*words, (char *const *)words);
        dprintf(output, "%s", strerror(errno));
        _exit(EXIT_CANNOT_RUN);
    }
    int status = child < 0 ? 0 : subprocess_wait(child);
    if (WIFSIGNALED(status))
        snprintf(answer.line, sizeof answer.line, "%s", strsignal(WTERMSIG(status)));
    else if (child < 0 || pread(output, answer.line, sizeof answer.line - 1, 0) < 0)
        snprintf(answer.line, sizeof answer.line, "%s", strerror(errno));
    else
        answer.succeeded = status == 0;
    answer.line[strcspn(answer.line, "\n")] = '\0';
    if (output >= 0) close(output);
    return answer;
}
