/// Whether the runs of a scene agree, as verify.json holds it.
#pragma once

#include "reports/run/result.h"

#define VERIFY_FILE "verify.json"

/// One run, beside an earlier one.
typedef struct {
    const char *preset;
    const char *variation; ///< "outcome" for a preset's first run, then "again", "2 threads" and so on.
    run_status status;     ///< RUN_FAILED if they differ.
    rbl_status error;      ///< The kind, with RUN_ERROR.
    const char *message;   ///< Where they first differ, or the error.
    uint32_t step;         ///< At which they first differ; if they agree, the last.
    double time;
    const char *part; ///< The path of the first that differs, if one does.
} verify_run;

typedef struct {
    run_status status;
    const char *scene;
    LIST(verify_run) runs; ///< The first is the one that the other presets' outcomes are held to.
    text_list not_checked; ///< Sentences.
    text_list files;
} verify_record;

extern const struct json_format verify_format, verify_run_format;
