/// One timed run of a benchmark: `BINARY run SCENE`, as a user would type it. So every run has an address
/// space laid out anew, and another build is timed in just the same way as this one.
#pragma once

#include "bench/play/scene_options.h"
#include "bench/timing/warm_up.h"
#include "reports/timing/analysis.h"

typedef struct {
    const char *binary;
    const scene_options *options;
    bool renders;
    const char *scratch_folder; ///< For the run's own output. It is removed.
    const char *log;            ///< The path of the timing log to write, or NULL.
    run_notes notes;            ///< Its file and preset say what to run. The run's own figures are added.
    const warm_up *warmed;      ///< Gives the log its events.
} timed_run_def;

/// Call it in a child process: the binary is killed if the caller ends. The result is trimmed.
run_result timed_run(pool *memory, const timed_run_def *def);

/// Checks that a file is a build of Rubble, and describes it as far as it can be from outside.
bool timed_run_identify(pool *memory, const char *binary, build_record *build, rbl_error *error);
