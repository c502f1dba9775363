/// Runs one scene, and writes its result, logs and pictures.
#pragma once

#include "bench/play/play.h"

#define FILM_SHEET_FILE "film-sheet.png"
#define FILM_ANIMATION_FILE "film-animation.png"

typedef struct {
    const char *scene;
    const scene_options *options; ///< With `out` set. Several presets each get a folder in it.
    bool film;
    bool renders; ///< Every frame is drawn and timed, in place of the screenshots.
    void (*on_print)(const char *line);
    const replay_log *replay; ///< Actions in place of the scene's own, or NULL.
} run_def;

typedef LIST(run_result) run_results;

/// Gives a result for each preset. A scene that errs is a result; this fails only if it cannot write one.
bool run_scene(pool *memory, const observer *watcher, const run_def *def, run_results *results,
               rbl_error *error);
