/// Holding back the signals that would end the process, so that work can be wound up first.
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef struct {
    sigset_t held, before;
} signal_hold;

/// Holds SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGPIPE, but for those that are ignored. Holds may be nested.
signal_hold signals_hold(void);

/// Whether one of them is waiting to end the process.
bool signals_pending(const signal_hold *hold);

/// Lets them through, which ends the process if one is waiting.
void signals_release(const signal_hold *hold);
