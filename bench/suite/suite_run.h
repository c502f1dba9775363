/// Runs a regression suite, and writes its output folder.
#pragma once

#include "bench/play/scene_options.h"
#include "bench/process/workspace.h"
#include "reports/suite/suite.h"

typedef struct {
    text_list paths;
    const scene_options *options; ///< With `out` set.
    const char *baselines;        ///< NULL is beside the scenes.
    const char *filter;
    uint32_t shard[2]; ///< Which, from 1, and of how many.
    uint32_t parallel;
    bool exact; ///< Pictures from another renderer get no tolerance for it.
    bool update;
    bool prune; ///< Only for a full run. Nothing is removed if a scene errs.

    bool verbose; ///< For whoever prints the results.

    /// Called for each entry, in order, once its verdict is final. May be NULL.
    void (*on_entry)(const suite_record *suite, const suite_entry *entry);
} suite_def;

/// Makes the scenes and baselines inputs of the command, since results are laid out as baselines are and
/// could take their place. Call it before the output folder is opened.
void suite_add_inputs(pool *memory, const suite_def *def);

/// A scene that fails or errs is a result; this fails only if there is no scene, or no way to write.
bool suite_run(pool *memory, const observer *watcher, const suite_def *def, suite_record *suite,
               rbl_error *error);

/// Fails each of a scene's entries whose outcome is not that of the first which reached its end.
void suite_compare_presets(pool *memory, suite_entry *entries, size_t count);

/// How many entries, from `first` on, are of the same scene as it.
size_t suite_entries_of_scene(const suite_record *suite, size_t first);

/// Adds the suite up, writes its pages and moves everything into the output folder.
bool suite_publish(workspace *place, suite_record *suite, rbl_error *error);
