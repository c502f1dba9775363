/// The older scenes of --against-scenes, and which of today's each stands against.
#pragma once

#include "bench/play/survey.h"

typedef struct {
    survey found;
    scene_options options;       ///< The command's, with the older copy of each --include folder.
    const found_file **partners; ///< One for each of today's files, or NULL where there is no older one.
} old_scenes;

/// Finds and loads the scenes in `path`, a file or a folder. `today` has been loaded under `options`.
bool old_scenes_load(workspace *place, const char *path, const survey *today, const scene_options *options,
                     old_scenes *old, rbl_error *error);

/// Whether an older scene that loads has no counterpart in the folders that are timed today.
bool old_scenes_is_gone(const old_scenes *old, const survey *today, const found_file *scene);

/// Whether an older scene that has gone took its baselines with it, which shows that this was meant.
bool old_scenes_is_retired(pool *memory, const survey *today, const found_file *scene);
