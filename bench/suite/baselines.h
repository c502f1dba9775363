/// Where baselines are, and how results become baselines.
///
/// `root` is the folder that --baselines names, or NULL for a folder beside each scene.
#pragma once

#include "reports/suite/suite.h"

#define BASELINES_FOLDER "baselines"

/// The folder that holds a folder for each of the scene's presets.
const char *baselines_of_scene(pool *memory, const char *root, const char *name, const char *file);

const char *baselines_of_entry(pool *memory, const char *root, const suite_entry *entry);

/// Whether a file below a folder of baselines is one of them. A picture counts only in a folder that is
/// plainly a preset's, in case the root holds other things too.
bool baselines_include(pool *memory, const char *root, const char *file);

/// Whether the entry has changes that may become baselines. Nothing may that comes from a run that erred, or
/// that failed in a way that new baselines would not mend.
bool baselines_can_accept(const suite_entry *entry);

typedef struct {
    const char *root;
    const char *out; ///< The output folder that holds the results.
    /// Chooses among an entry's changes, by a screenshot's name or OUTCOME_FILE. NULL takes all.
    bool (*wants)(const void *context, const suite_entry *entry, const char *name);
    const void *context;
    bool is_update; ///< The run itself was asked to write them, as against an approval afterwards.
} acceptance;

/// Sets the `refusal` of an entry whose changes may not take the place of the baselines that are there.
bool baselines_check_claim(pool *memory, const acceptance *self, suite_entry *entry, rbl_error *error);

/// Writes the baselines that failed or are missing, unless it sets the entry's `refusal`, and adds them to
/// the entry's `written`. Those of screenshots that are no longer taken go, into its `removed`. It leaves
/// those that passed, but for what outcome.json says of the scene and its expectations.
bool baselines_accept(pool *memory, const acceptance *self, suite_entry *entry, rbl_error *error);

/// Of a file's content, whatever its line ends and byte order mark, since git may change those.
bool baselines_hash_source(const char *path, uint64_t *hash, rbl_error *error);

/// Stands for a root together with an output folder as this machine made it. A copy of the folder has
/// another.
uint64_t baselines_seal(const char *root, const char *out);

/// Sets the `approve` commands of a suite whose output folder is `out`. They name its `run`.
void baselines_offer_approval(pool *memory, suite_record *suite, const char *out);
