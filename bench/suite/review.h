/// What changed between two trees of baselines, as a record that the review page can show.
#pragma once

#include "reports/suite/suite.h"

/// Compares every SCENE/PRESET/NAME.png and outcome.json exactly, and copies the pictures of what changed
/// into `folder`. An entry fails if anything in it was added, removed or changed. One tree may be empty, and
/// either may be a folder of scenes with their baselines beside them.
bool review_compare(pool *memory, const char *old_tree, const char *new_tree, const char *folder,
                    suite_record *changes, rbl_error *error);
