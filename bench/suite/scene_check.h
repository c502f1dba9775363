/// Checks one scene under one preset against its expectations and baselines, in the calling process.
#pragma once

#include "bench/play/scene_options.h"
#include "reports/suite/suite.h"

typedef struct {
    const scene_options *options;
    const char *baselines; ///< The folder of this entry's own.
    const char *out;       ///< The entry's files go into its `folder` below this.
    bool exact;            ///< Pictures from another renderer get no tolerance for it.
    bool prunes; ///< The baseline of a screenshot that is no longer taken fails nothing, since it will go.
} scene_check_def;

/// The entry's scene, file, preset and folder must be set. Fills in the rest but for its times. It never
/// writes a baseline.
void scene_check(pool *memory, const scene_check_def *def, suite_entry *entry);

/// Makes an entry one that did not reach its end.
void scene_check_set_error(pool *memory, suite_entry *entry, rbl_status status, const char *message);
