/// Runs a command on a `rubble serve`: sends it with its files, follows it, and fetches what it wrote.
#pragma once

#include "bench/service/api/submission.h"
#include "bench/suite/suite_run.h"

#define DEFAULT_RETRY_S 120

typedef struct remote_options {
    const char *server, *token_file;
    text_list uploads; ///< Files and folders to send besides those that are found.
    const char *project, *branch, *commit, *label; ///< NULL is what git says.
    double retry_s;
} remote_options;

/// Every path in it is relative: see remote_relative_path.
typedef struct {
    job_command command;
    text_list arguments; ///< As the server will run them.
    const remote_options *remote;

    text_list paths;              ///< The operands.
    bool takes_folders;           ///< An operand may be a folder of scenes.
    const scene_options *options; ///< With `out` set.
    text_list sweeps;
    const suite_def *suite; ///< Of `test`, else NULL.
    const char *record_file;
    const json_format *format;

    job_terminal terminal;
    void (*on_output)(void *context, FILE *stream, const char *text); ///< `stream` is stdout or stderr.
    void *context;
} remote_def;

typedef struct {
    int exit_status;   ///< The command's own.
    const char *trend; ///< A benchmark's verdict beside the server's history, or NULL.
    bool is_regression;
    const char *page; ///< The address of the job's page.
} remote_result;

/// Fails if the job could not be run to its end, or its files fetched.
bool remote_run(pool *memory, const observer *watcher, const remote_def *def, remote_result *result,
                rbl_error *error);

/// An absolute path as one from the working folder. Any other is left as it is.
const char *remote_relative_path(pool *memory, const char *path);
