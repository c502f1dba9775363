/// Builds a model or a scene, without running it, and says what it became.
#pragma once

#include "bench/process/child.h"
#include "reports/run/inspection.h"

typedef struct {
    const char *file; ///< A scene if it ends in ".lua", else a model.
    double scale;     ///< Of a model.
    const scene_options *options;
} inspect_def;

/// Writes the record and the pictures into the options' `out`.
bool inspect_file(pool *memory, const observer *watcher, const inspect_def *def, inspection *found,
                  rbl_error *error);

static inline bool inspect_takes_as_scene(const char *file) { return text_ends_with(file, ".lua"); }
