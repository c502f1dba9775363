/// Whose baselines a folder holds, and with which options they were recorded.
///
/// Suites may share a root, and options change results. So where a folder is does not show that a run may
/// replace or remove what it holds; its outcome.json says the rest.
#pragma once

#include "bench/play/scene_options.h"
#include "reports/suite/outcome.h"
#include "reports/suite/suite.h"

/// A folder of baselines, for one scene name and preset.
typedef struct {
    const char *folder;
    bool has_outcome;
    outcome_record outcome; ///< All zeros unless it could be read.
    text_list scenes;       ///< The files that use it, as claim_scene_path gives them. None if unknown.
} baseline_claim;

baseline_claim claim_read(pool *memory, const char *folder);

/// A scene's file, which need not exist, in a form that is the same from every working folder.
const char *claim_scene_path(pool *memory, const char *file);

/// Whether one of a claim's `scenes` is that file.
bool claim_is_scene(pool *memory, const char *scene, const char *file);

/// The `scenes` of an outcome.json in the folder once `file` uses it too. Those that have gone are dropped.
text_list claim_scenes_with(pool *memory, const baseline_claim *claim, const char *file);

/// A scene other than `file` that uses the folder and still exists, or NULL.
const char *claim_other_scene(pool *memory, const baseline_claim *claim, const char *file);

/// Whether the baselines are known to be those of `file` alone, and were recorded as `now` was. Only then
/// does a run show that something of them is no longer used.
bool claim_is_sole(pool *memory, const baseline_claim *claim, const char *file, const outcome_record *now);

/// The options that change a result, in one spelling and order: "--param r=3", "--seed 2".
text_list claim_options(pool *memory, const scene_options *options);

/// The --include folders that hold one of an entry's sources.
text_list claim_includes(pool *memory, const scene_options *options, const suite_entry *entry);

typedef struct {
    bool is_beside_scene; ///< No --baselines named the folder.
    bool is_update;       ///< The options and the wish to record them are on one command line.
} claim_request;

/// Why the entry's results, whose outcome is `now`, may not be written into the folder. NULL if they may.
const char *claim_refusal(pool *memory, const baseline_claim *claim, const suite_entry *entry,
                          const outcome_record *now, claim_request request);
