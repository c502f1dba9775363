/// Finds the scenes among Lua files, and what each declares.
#pragma once

#include "bench/process/child.h"

typedef struct {
    const char *file;
    /// Its path below the folder that was searched, without ".lua". If that would give two files one name,
    /// all are named from the deepest folder that holds them all.
    const char *name;
    bool selected; ///< The filter may want it.
    bool loaded;

    // What loading it showed:
    rbl_status error; ///< RBL_OK if it loads.
    const char *message;
    bool is_library;  ///< It is no scene. Loading finds those that do nothing, and survey_load the rest.
    bool calls_scene; ///< It calls `scene{}`.
    text_list presets, own_presets;
    text_list files; ///< That it read, itself first.
} found_file;

typedef struct {
    LIST(found_file) files;     ///< By name.
    text_list folders;          ///< Those that were searched.
    text_list baseline_folders; ///< Those found in them.
    bool only_folders;          ///< No path named a file.
} survey;

/// Lists the Lua files in `paths`, which are files and folders. Finding none is an error.
bool survey_find(pool *memory, const text_list *paths, survey *found, rbl_error *error);

typedef struct {
    const scene_options *options;
    uint32_t parallel;
    const char *filter;    ///< A glob, or NULL.
    const char *baselines; ///< As --baselines. A file that has baselines is never taken for a library.
} survey_def;

/// Loads each file in a child process. A file that fails to load is a scene with an error; this fails if
/// there is no scene, or the options name a preset that none has.
bool survey_load(workspace *place, const survey_def *def, survey *found, rbl_error *error);

static inline bool survey_is_scene(const found_file *file) { return file->selected && !file->is_library; }

/// Only the default preset, as a list that ends with NULL.
extern const char *const survey_default_preset[];

/// Those that the options name, or else the scene, or else `usual`, which ends with NULL.
text_list survey_presets(const found_file *scene, const scene_options *options, const char *const *usual);

/// Whether a glob matches a scene's name, its last step, its file, or "NAME/PRESET". NULL matches all.
bool survey_filter_matches(const char *filter, const char *name, const char *file, const char *preset);
