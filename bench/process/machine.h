/// The machine that this runs on, and the build that it is.
#pragma once

#include "reports/timing/benchmark.h"
#include "rubble/rubble.h"

#define OWN_BINARY "/proc/self/exe"

/// Cores that this process may use.
uint32_t machine_cores(void);

/// How many jobs of this many threads fill them. 0 threads count as 1.
uint32_t machine_jobs(uint32_t threads);

machine_record machine_describe(pool *memory);
build_record machine_describe_build(void);

/// 0 if it cannot be read.
uint64_t machine_hash_binary(const char *path);

/// How often the machine does a fixed task in a millisecond of processor time just now. The task is the C
/// library's, so no change to Rubble or its build moves this. It takes a few milliseconds.
double machine_speed(void);

/// How long the calling thread has stood ready while others had the cores, in all. 0 if the system does not
/// say.
uint64_t machine_waited_us(void);
