/// Starts a project: a scene, its baselines, an editor's set-up and a CI workflow.
#pragma once

#include <stdio.h>

#include "bench/process/workspace.h"

#define PROJECT_SCENE "scenes/gate.lua"
#define PROJECT_BINARY ".rubble/rubble"
#define PROJECT_WORKFLOW ".github/workflows/scenes.yml"

typedef struct {
    const char *folder;
    const char *source,
        *ref; ///< A git URL that CI builds Rubble from, and what to check out. Each may be NULL.
} project_def;

/// Paths are from the project's folder.
typedef struct {
    text_list written;
    text_list kept;      ///< They were there already.
    bool lacks_workflow; ///< No container is known to run this binary, and no source was given.
} project_files;

/// Writes only what is not there, so after a failure it can be run again. `files` is filled in either way.
bool project_start(pool *memory, const observer *watcher, const project_def *def, project_files *files,
                   rbl_error *error);

/// The scene language, for editors.
bool project_print_definitions(FILE *stream, rbl_error *error);
