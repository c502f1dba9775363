#include "bench/process/signals.h"

#include <stddef.h>

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, 0};

signal_hold signals_hold(void) {
    signal_hold hold;
    sigemptyset(&hold.held);
    for (const int *number = ending_signals; *number; number++) {
        struct sigaction action;
        if (sigaction(*number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&hold.held, *number);
    }
    sigprocmask(SIG_BLOCK, &hold.held, &hold.before);
    return hold;
}

bool signals_pending(const signal_hold *hold) {
    sigset_t pending;
    sigpending(&pending);
    for (const int *number = ending_signals; *number; number++)
        if (sigismember(&hold->held, *number) && sigismember(&pending, *number)) return true;
    return false;
}

void signals_release(const signal_hold *hold) { sigprocmask(SIG_SETMASK, &hold->before, NULL); }
