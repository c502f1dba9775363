#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "cli/output/terminal.h"

static pid_t first_process;
static bool has_terminal;

static void say(const char *text) {
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

/// Dying of the signal, and not by exit, is what lets a shell's loop or make stop too.
static void say_and_end(int number) {
    if (getpid() == first_process) {
        if (has_terminal) say("\r\033[K"); // A progress bar, or the ^C.
        say(number == SIGINT ? "rubble: interrupted\n" : "rubble: terminated\n");
    }
    signal(number, SIG_DFL);
    raise(number);
}

/// A stream that was closed would hand its number to the next file that is opened, and print into that.
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

void process_prepare(void) {
    occupy_closed_streams();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); // A message, or a bar, goes out in one piece.
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); // If it was inherited as ignored, there would be nothing to wait for.

    first_process = getpid();
    has_terminal = terminal_width(stderr) > 0;
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++) {
        struct sigaction before, action = {.sa_handler = say_and_end};
        if (sigaction(*number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(*number, &action, NULL);
    }
}

int process_flush_results(void) {
    static int cause;
    if (fflush(stdout) != 0 && !cause) cause = errno;
    return cause;
}
