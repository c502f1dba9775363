/// Wall time and processor time.
#pragma once

#include <time.h>

#include "reports/io/pool.h"

/// Seconds, or 0 if there is no such clock.
double clock_read(clockid_t clock);

/// Wall time since some fixed moment. It never goes back.
static inline double clock_seconds(void) { return clock_read(CLOCK_MONOTONIC); }

static inline double clock_ms(void) { return clock_seconds() * 1e3; }

/// That all the threads of this process have used.
static inline double clock_cpu_ms(void) { return clock_read(CLOCK_PROCESS_CPUTIME_ID) * 1e3; }

/// Now, as "2025-01-31T12:00:00Z".
const char *clock_date(pool *memory);
