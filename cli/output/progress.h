/// A progress bar on stderr, when that is a terminal, and else a line now and then.
#pragma once

#include "bench/process/workspace.h"

extern const observer progress_observer;

/// Wipes the bar, so that something else can be printed. Its next update draws it again.
void progress_wipe(void);
